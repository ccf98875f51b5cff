package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.when;
import static io.chaintally.api.pages.Names.hash;
import static io.chaintally.api.pages.Parts.badge;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.cardHeader;
import static io.chaintally.api.pages.Parts.link;
import static io.chaintally.api.pages.Parts.words;
import static io.chaintally.api.pages.Table.Style.FIGURE;
import static io.chaintally.api.pages.Table.Style.WHOLE;
import static io.chaintally.api.pages.Table.Style.WIDE;
import static j2html.TagCreator.bdi;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import io.chaintally.api.Balances.Balance;
import io.chaintally.api.Changes;
import io.chaintally.api.Content;
import io.chaintally.api.explorer.NftItems;
import io.chaintally.api.pages.Parts.Tone;
import j2html.tags.DomContent;
import java.util.function.Function;

/** What the address of a page holds, and how that changed. */
record AddressLists(Visit visit) {
  DomContent tokens() {
    Answer page = visit.ask("/addresses/{address}/balances").page();
    Function<Balance, Link> narrowed = held -> visit.here().with("token", held.token());
    Table<Balance> table =
        new Table<Balance>("Balances")
            .column(
                "Token",
                held ->
                    words(
                        link(narrowed.apply(held), Names.symbolOrId(held.token(), held.symbol())),
                        Coverage.markIfLacking(held.coverage())))
            .column("Id", held -> span(hash(held.token())).withClass("muted"), WIDE, WHOLE)
            .column("Balance", AddressLists::balance, FIGURE, WHOLE)
            .opening(narrowed);
    if (visit.status().has().contains(Content.LOCKS)) {
      table
          .column(
              "Unlocked",
              held -> new Unit(null, held.decimals()).amount(held.unlocked()),
              FIGURE,
              WHOLE,
              WIDE)
          .column(
              "Locked",
              held -> new Unit(null, held.decimals()).amount(held.locked()),
              FIGURE,
              WHOLE);
    }
    return card(
        cardHeader("Tokens"),
        table.of(page.list(Balance.class), "It is not known to hold any token."),
        visit.pager(page));
  }

  DomContent changes() {
    Answer page = visit.ask("/addresses/{address}/changes").passing("token").page();
    Names names = new Names(visit);
    Table<Changes.Change> table =
        new Table<Changes.Change>("Balance changes")
            .column(
                visit.worded("Block"),
                each ->
                    words(
                        names.block(each.height()),
                        each.correction() ? badge("audit", Tone.WARNING) : null))
            .column("Time", each -> when(each.time()), WIDE)
            .column("Token", each -> names.symbol(each.token(), each.symbol()))
            .column(
                "Change",
                each -> new Unit(null, each.decimals()).change(each.delta()),
                FIGURE,
                WHOLE)
            .column(
                "Balance after",
                each -> new Unit(null, each.decimals()).amount(each.balance()),
                FIGURE,
                WHOLE,
                WIDE);
    return card(
        cardHeader("Balance changes"),
        table.of(page.list(Changes.Change.class), "No change of balance is indexed."),
        visit.pager(page));
  }

  DomContent nfts() {
    Answer page = visit.ask("/addresses/{address}/nfts").page(Gallery.SIZE);
    return card(
        new Gallery(visit)
            .of(
                page.list(NftItems.HeldItem.class),
                item ->
                    new Gallery.Tile(
                        item.contract(),
                        item.id(),
                        item.name(),
                        item.hasImage(),
                        words(
                            "1".equals(item.amount())
                                ? null
                                : words(Unit.COUNT.amount(item.amount()), text("×")),
                            bdi(Names.title(item.collectionName(), item.symbol())),
                            Coverage.markIfLacking(item.coverage()))),
                "It is not known to hold any NFT."),
        visit.pager(page));
  }

  private static DomContent balance(Balance held) {
    return span(new Unit(null, held.decimals()).amount(held.balance()))
        .withCondTitle(held.reason() != null, held.reason());
  }
}
