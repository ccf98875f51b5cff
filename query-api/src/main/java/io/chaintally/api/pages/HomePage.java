package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.age;
import static io.chaintally.api.pages.Figures.bar;
import static io.chaintally.api.pages.Figures.count;
import static io.chaintally.api.pages.Figures.grouped;
import static io.chaintally.api.pages.Layout.heading;
import static io.chaintally.api.pages.Layout.part;
import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.badge;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.cardHeader;
import static io.chaintally.api.pages.Parts.columns;
import static io.chaintally.api.pages.Parts.link;
import static io.chaintally.api.pages.Parts.muted;
import static io.chaintally.api.pages.Parts.stat;
import static io.chaintally.api.pages.Parts.stats;
import static io.chaintally.api.pages.Parts.words;
import static io.chaintally.api.pages.Table.Style.FIGURE;
import static io.chaintally.api.pages.Table.Style.WIDE;
import static j2html.TagCreator.div;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.header;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import io.chaintally.api.Blocks.BlockInfo;
import io.chaintally.api.Content;
import io.chaintally.api.Feature;
import io.chaintally.api.Status;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.explorer.Charts.TransactionsPoint;
import io.chaintally.api.explorer.TransactionInfo;
import io.chaintally.api.pages.Parts.Tone;
import j2html.tags.DomContent;
import java.util.function.BiFunction;

/** A network at a glance. A script keeps its upper part up to date. */
final class HomePage {
  private static final int ROWS = 8;

  private HomePage() {}

  static View page(Visit visit) {
    Status status = visit.status();
    boolean hasBlocks = status.indexedHeight() != null;
    return View.page(
        "Overview",
        div(heading(
                status.network(),
                scope(visit),
                span(badge("Not live: no answer from the server", Tone.ERROR))
                    .withId("offline")
                    .attr("role", "status")
                    .isHidden()))
            .withData("live", visit.to("live").toString())
            .withCondData(
                visit.api().serves(Feature.EVENTS), "events", visit.apiLink("events").toString()),
        liveParts(visit),
        hasBlocks ? charts(visit) : null,
        hasBlocks ? tokens(visit) : null);
  }

  static View live(Visit visit) {
    return new View.Fragment(
        all(part("problems", Layout.problems(visit.status())), liveParts(visit)));
  }

  private static String scope(Visit visit) {
    Status status = visit.status();
    if (status.tokens() != null) {
      return "Only chosen tokens are indexed: their transfers and balances";
    }
    String meaning = status.heights().meaning();
    if (meaning != null) {
      return meaning;
    }
    return status.has().contains(Content.TRANSACTIONS)
        ? "Who holds what, at any block"
        : "Token transfers and balances are indexed, and transactions are not";
  }

  private static DomContent liveParts(Visit visit) {
    Status status = visit.status();
    return all(
        part(
            "totals",
            stats(
                stat(
                    visit.worded("Indexed block"),
                    new Names(visit).block(status.indexedHeight()),
                    "the newest that can be read"),
                stat(
                    visit.worded("Final block"),
                    new Names(visit).block(status.finalHeight()),
                    "it can no longer change"),
                stat(
                    visit.worded("Node's block"),
                    count(status.headHeight()),
                    "the head of the chain"),
                stat("Addresses", count(status.addresses()), "seen so far"))),
        part("progress", progress(visit)),
        columns(
            visit.explores() ? part("blocks", latest(visit, "blocks", HomePage::blocks)) : null,
            visit.shows(Content.TRANSACTIONS)
                ? part("transactions", latest(visit, "transactions", HomePage::transactions))
                : null));
  }

  private static DomContent progress(Visit visit) {
    Status status = visit.status();
    Long indexed = status.indexedHeight();
    Long start = status.startHeight();
    Long target = status.targetHeight() != null ? status.targetHeight() : status.headHeight();
    if (indexed == null || start == null || target == null) {
      return all();
    }
    long left = Math.max(0, target - indexed);
    long done = indexed - start + 1;
    String range =
        visit.worded("%s blocks indexed, from block %s").formatted(grouped(done), grouped(start));
    String state = left > 0 ? grouped(left) + " to go" : caughtUp(status, target);
    return card(
        header(
            h2(words(text("Indexing"), badge(state, status.ready() ? Tone.SUCCESS : Tone.WARNING))),
            muted(range)),
        bar((double) done / (done + left))
            .attr("class", "progress")
            .attr("role", "progressbar")
            .attr("aria-label", "Indexing")
            .attr("aria-valuenow", 100 * done / (done + left)));
  }

  private static String caughtUp(Status status, long target) {
    if (!status.ready()) {
      return "Held up";
    }
    Long head = status.headHeight();
    return head != null && target < head ? "Done" : "Up to date";
  }

  private static DomContent latest(
      Visit visit, String what, BiFunction<Names, Answer, DomContent> table) {
    return card(
        cardHeader(
            visit.worded("Latest " + what), link(visit.to(what), visit.worded("All " + what))),
        visit.attempt(() -> table.apply(new Names(visit), visit.ask("/" + what).first(ROWS))));
  }

  private static DomContent blocks(Names names, Answer page) {
    Visit visit = names.visit();
    Table<BlockInfo> table =
        new Table<BlockInfo>(visit.worded("Latest blocks"))
            .column(visit.worded("Block"), block -> names.block(block.height()))
            .column("Age", block -> age(block.time()));
    if (visit.shows(Content.TRANSACTIONS)) {
      table
          .column("Producer", block -> names.producer(block.producer()), WIDE)
          .column("Transactions", block -> count(block.transactions()), FIGURE);
    }
    return table.of(page.list(BlockInfo.class), visit.worded("No block is indexed yet."));
  }

  private static DomContent transactions(Names names, Answer page) {
    Table<TransactionInfo> table =
        new Table<TransactionInfo>("Latest transactions")
            .column(
                "Transaction",
                each -> words(names.transaction(each.hash()), Activity.failureMark(each)));
    if (names.visit().shows(Content.OUTPUTS)) {
      table.column("Outputs", each -> count(each.outputs()), FIGURE, WIDE);
    } else {
      table.column("From", each -> names.address(each.from()), WIDE);
    }
    return table
        .column("Value", each -> Activity.value(each, Activity.coin(page)), FIGURE)
        .of(page.list(TransactionInfo.class), "No transaction is indexed yet.");
  }

  private static DomContent charts(Visit visit) {
    return columns(
        visit.shows(Content.TRANSACTIONS)
            ? visit.attempt(
                () ->
                    ChartsPage.transactions(visit)
                        .sums(
                            "Transactions",
                            Unit.COUNT,
                            TransactionsPoint::transactions,
                            link(visit.to("charts"), "All charts")))
            : null,
        visit.shows(Content.STAKE) ? StakePages.chart(visit) : null);
  }

  private static DomContent tokens(Visit visit) {
    return card(
        cardHeader("Most held tokens", link(visit.to("tokens"), "All tokens")),
        visit.attempt(
            () ->
                TokensPage.table(visit, token -> visit.to("tokens", token.id()))
                    .of(
                        visit.ask("/tokens").first(ROWS).list(TokenInfo.class),
                        TokensPage.noneFound(""))));
  }
}
