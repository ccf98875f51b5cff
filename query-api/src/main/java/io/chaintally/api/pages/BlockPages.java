package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.count;
import static io.chaintally.api.pages.Figures.grouped;
import static io.chaintally.api.pages.Figures.moment;
import static io.chaintally.api.pages.Figures.when;
import static io.chaintally.api.pages.Layout.heading;
import static io.chaintally.api.pages.Names.hash;
import static io.chaintally.api.pages.Parts.action;
import static io.chaintally.api.pages.Parts.badge;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.cardHeader;
import static io.chaintally.api.pages.Parts.fact;
import static io.chaintally.api.pages.Parts.facts;
import static io.chaintally.api.pages.Parts.muted;
import static io.chaintally.api.pages.Parts.words;
import static io.chaintally.api.pages.Table.Style.FIGURE;
import static io.chaintally.api.pages.Table.Style.ROOMY;
import static io.chaintally.api.pages.Table.Style.WIDE;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.chaintally.api.Availability;
import io.chaintally.api.Blocks.BlockInfo;
import io.chaintally.api.Content;
import io.chaintally.api.pages.Parts.Tone;
import j2html.tags.DomContent;
import org.jspecify.annotations.Nullable;

/** The list of blocks, and one block. */
final class BlockPages {
  private BlockPages() {}

  static View list(Visit visit) {
    Answer page = visit.ask("/blocks").page();
    Names names = new Names(visit);
    Table<BlockInfo> table =
        new Table<BlockInfo>(visit.worded("Blocks"))
            .column(visit.worded("Block"), block -> names.block(block.height()))
            .column("Time", block -> when(block.time()))
            .column("Hash", block -> span(hash(block.hash())).withClass("muted"), ROOMY)
            .opening(block -> visit.to("blocks", block.height()));
    if (visit.shows(Content.TRANSACTIONS)) {
      table
          .column("Producer", block -> names.producer(block.producer()), WIDE)
          .column("Transactions", block -> count(block.transactions()), FIGURE);
    }
    if (visit.status().heights().meaning() != null) {
      table.column("Best block", block -> count(block.chainHeight()), FIGURE);
    }
    if (visit.shows(Content.AVAILABILITY)) {
      table.column(
          "On Celestia",
          block -> block.availability() == null ? muted("–") : state(block.availability()));
    }
    if (visit.shows(Content.GAS)) {
      table
          .column("Gas used", block -> Unit.COUNT.amount(block.gasUsed()), FIGURE, WIDE)
          .column(
              "Base fee",
              block ->
                  block.baseFee() == null ? muted("–") : Unit.GAS_PRICE.amount(block.baseFee()),
              FIGURE,
              ROOMY);
    }
    return View.page(
        visit.worded("Blocks"),
        heading(
            visit.worded("Blocks"),
            requireNonNullElse(visit.status().heights().meaning(), "The newest first")),
        card(
            table.of(page.list(BlockInfo.class), visit.worded("No block is indexed here.")),
            visit.pager(page)));
  }

  static View one(Visit visit) {
    Answer answer = visit.ask("/blocks/{block}").get();
    BlockInfo block = answer.one(BlockInfo.class);
    long height = block.height();
    String title = visit.worded("Block ") + grouped(height);
    return View.page(
        title,
        heading(
            words(text(title), finality(visit.isFinal(height))),
            text(moment(block.time()) + " UTC"),
            height > requireNonNull(visit.status().startHeight())
                ? action(visit.to("blocks", height - 1), "← Older")
                : null,
            height < answer.beside("indexedHeight", Long.class)
                ? action(visit.to("blocks", height + 1), "Newer →")
                : null),
        card(
            facts(
                fact("Hash", hash(block.hash())),
                fact("Best block's height", block.chainHeight(), Figures::count),
                fact("Parent", block.parentHash(), Names::hash),
                fact("Producer", block.producer(), new Names(visit)::producer),
                fact("Transactions", block.transactions(), Figures::count),
                fact("Gas used", block.gasUsed(), Unit.COUNT::amount),
                fact("Gas limit", block.gasLimit(), Unit.COUNT::amount),
                fact("Base fee", block.baseFee(), Unit.GAS_PRICE::amount),
                fact(
                    "Header on Celestia",
                    block.availability(),
                    each -> inclusion(each, each.headerHeight())),
                fact(
                    "Data on Celestia",
                    block.availability(),
                    each -> inclusion(each, each.dataHeight())))),
        visit.shows(Content.TRANSACTIONS)
            ? card(
                cardHeader("Transactions"),
                visit.mainly(
                    () ->
                        new Activity(visit)
                            .transactions(visit.ask("/blocks/{block}/transactions").page())))
            : null);
  }

  private static DomContent inclusion(Availability.Standing standing, @Nullable Long height) {
    return words(height == null ? null : text("Block " + grouped(height)), state(standing));
  }

  private static DomContent state(Availability.Standing standing) {
    return badge(
        standing.state(),
        switch (standing.state()) {
          case "included" -> Tone.SUCCESS;
          case "pending" -> Tone.WARNING;
          default -> Tone.PLAIN;
        });
  }

  static DomContent finality(boolean isFinal) {
    return isFinal ? badge("final", Tone.SUCCESS) : badge("not final yet", Tone.WARNING);
  }
}
