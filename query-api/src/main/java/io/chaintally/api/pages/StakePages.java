package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.count;
import static io.chaintally.api.pages.Figures.grouped;
import static io.chaintally.api.pages.Figures.share;
import static io.chaintally.api.pages.Forms.changing;
import static io.chaintally.api.pages.Forms.field;
import static io.chaintally.api.pages.Forms.formFor;
import static io.chaintally.api.pages.Forms.number;
import static io.chaintally.api.pages.Layout.heading;
import static io.chaintally.api.pages.Names.hash;
import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.cardHeader;
import static io.chaintally.api.pages.Parts.choice;
import static io.chaintally.api.pages.Parts.link;
import static io.chaintally.api.pages.Parts.stat;
import static io.chaintally.api.pages.Parts.stats;
import static io.chaintally.api.pages.Parts.tabs;
import static io.chaintally.api.pages.Table.Style.FIGURE;
import static io.chaintally.api.pages.Table.Style.WHOLE;
import static io.chaintally.api.pages.Table.Style.WIDE;
import static j2html.TagCreator.button;
import static j2html.TagCreator.text;

import com.google.common.collect.Lists;
import io.chaintally.api.Participation;
import io.chaintally.api.Stake;
import io.chaintally.api.StakeChart;
import io.chaintally.chains.ChainFormat;
import j2html.tags.DomContent;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;

/** Who votes with how much: the ranking, keys that run out, and blocks proposed. */
final class StakePages {
  private final Visit visit;
  private final Unit coin;

  private StakePages(Visit visit) {
    this.visit = visit;
    coin = coin(visit);
  }

  static Unit coin(Visit visit) {
    return Unit.of(visit.token(ChainFormat.NATIVE));
  }

  static View ranking(Visit visit) {
    StakePages pages = new StakePages(visit);
    return pages.frame(
        "Stake",
        changing(visit.here(), "Voting round", number(visit.parameter("round"), "Next"), "round"),
        pages::rankingContent);
  }

  static View expiring(Visit visit) {
    StakePages pages = new StakePages(visit);
    return pages.frame(
        "Expiring keys",
        changing(
            visit.here(), "Within rounds", number(visit.parameter("within"), "100000"), "within"),
        pages::expiringContent);
  }

  static View proposers(Visit visit) {
    StakePages pages = new StakePages(visit);
    return pages.frame(
        "Proposers",
        formFor(
                visit.to("stake", "proposers"),
                field("From round", number(visit.parameter("first"), "").withName("first")),
                field("To round", number(visit.parameter("last"), "Newest").withName("last")),
                button("Go"))
            .withClass("inline"),
        pages::proposersContent);
  }

  private DomContent totals(Stake.Totals totals) {
    return stats(
        stat(
            "Online stake",
            coin.amount(totals.total()),
            "in voting round " + grouped(totals.round())),
        stat("Accounts", count(totals.accounts()), "that can vote"),
        stat("A third is held by", count(totals.accountsForThird()), "the largest accounts"),
        stat("Half is held by", count(totals.accountsForHalf()), "the largest accounts"));
  }

  static DomContent chart(Visit visit) {
    String title = "Online stake over time";
    return card(
        cardHeader(title),
        visit.attempt(
            () ->
                Chart.ofLevels(
                    title,
                    Lists.transform(
                        visit
                            .ask("/stake/chart")
                            .passing("round")
                            .get()
                            .list(StakeChart.Point.class),
                        point ->
                            new Chart.Point(
                                point.round(), "Round " + grouped(point.round()), point.total())),
                    coin(visit))));
  }

  private View frame(String title, DomContent form, Supplier<DomContent> content) {
    return View.page(
        title,
        heading("Stake", "Who votes with how much, in each round", form),
        tabs(
            choice(visit.to("stake"), "Ranking", title.equals("Stake")),
            tab("expiring", "Expiring keys", title),
            tab("proposers", "Proposers", title)),
        visit.mainly(content));
  }

  private DomContent tab(String segment, String label, String title) {
    return choice(visit.to("stake", segment), label, label.equals(title));
  }

  private DomContent rankingContent() {
    Answer page = visit.ask("/stake/accounts").passing("round").page();
    Answer totals = visit.ask("/stake").with("round", page.beside("round", Long.class)).get();
    Table<Stake.Account> table =
        accounts("Accounts by stake", Stake.Account::address)
            .column(coin.heading("Stake"), account -> coin.aligned(account.stake()), FIGURE, WHOLE)
            .column("Share", account -> share(account.fraction()), FIGURE)
            .column("Key ends", account -> count(account.voteLast()), FIGURE, WIDE);
    return all(
        totals(totals.one(Stake.Totals.class)),
        page.cursor("previous") == null ? chart(visit) : null,
        card(
            table.of(page.list(Stake.Account.class), "No account can vote in this round."),
            visit.pager(page)));
  }

  private DomContent expiringContent() {
    Answer page = visit.ask("/stake/expiring").passing("within").page();
    Table<Participation.Expiring> table =
        accounts("Expiring keys", Participation.Expiring::address)
            .column("Rounds left", key -> count(key.roundsLeft()), FIGURE)
            .column("Last round", key -> count(key.voteLast()), FIGURE, WIDE)
            .column(coin.heading("Balance"), key -> coin.aligned(key.balance()), FIGURE, WHOLE);
    return card(
        table.of(page.list(Participation.Expiring.class), "No key ends within that many rounds."),
        visit.pager(page));
  }

  private DomContent proposersContent() {
    Answer page = visit.ask("/stake/proposers").passing("first", "last").page();
    Table<Participation.Proposer> table =
        accounts("Proposers", Participation.Proposer::address)
            .column("Proposed", each -> count(each.proposed()), FIGURE)
            .column(
                "Expected",
                each -> text(String.format(Locale.ROOT, "%,.2f", each.expected())),
                FIGURE);
    return card(
        cardHeader(
            "Blocks in rounds %s to %s"
                .formatted(
                    grouped(page.beside("first", Long.class)),
                    grouped(page.beside("last", Long.class)))),
        table.of(
            page.list(Participation.Proposer.class),
            "No block in these rounds names its proposer."),
        visit.pager(page));
  }

  private <T> Table<T> accounts(String label, Function<T, String> address) {
    Function<T, Link> opened =
        row ->
            visit
                .to("stake", "accounts", address.apply(row))
                .with("round", visit.parameter("round"));
    return new Table<T>(label)
        .column("Account", row -> link(opened.apply(row), hash(address.apply(row))), WHOLE)
        .opening(opened);
  }
}
