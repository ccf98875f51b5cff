package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.count;
import static io.chaintally.api.pages.Figures.grouped;
import static io.chaintally.api.pages.Layout.heading;
import static io.chaintally.api.pages.Names.hash;
import static io.chaintally.api.pages.Parts.action;
import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.badge;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.choice;
import static io.chaintally.api.pages.Parts.link;
import static io.chaintally.api.pages.Parts.muted;
import static io.chaintally.api.pages.Parts.stat;
import static io.chaintally.api.pages.Parts.stats;
import static io.chaintally.api.pages.Parts.tabs;
import static io.chaintally.api.pages.Parts.unknown;
import static io.chaintally.api.pages.Parts.words;
import static io.chaintally.api.pages.Table.Style.FIGURE;
import static io.chaintally.api.pages.Table.Style.ROOMY;
import static io.chaintally.api.pages.Table.Style.SLIM;
import static io.chaintally.api.pages.Table.Style.WIDE;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import io.chaintally.api.explorer.NftCollections.NftCollection;
import io.chaintally.api.explorer.NftItems;
import io.chaintally.api.pages.Parts.Tone;
import j2html.tags.DomContent;
import java.util.function.Function;

/** The list of NFT collections, and one collection. */
final class CollectionPages {
  private static final String ROUTE = "/nfts/{contract}";

  private CollectionPages() {}

  static View list(Visit visit) {
    Answer page = visit.ask("/nfts").page();
    Function<NftCollection, Link> opened = each -> visit.to("nfts", each.contract());
    Table<NftCollection> table =
        new Table<NftCollection>("Collections")
            .column(
                "Collection",
                each -> link(opened.apply(each), Names.label(each.name(), each.symbol(), "")))
            .column("Contract", each -> span(hash(each.contract())).withClass("muted"), WIDE)
            .column("Type", each -> muted(Names.standard(each.standard())), ROOMY)
            .column("Items", each -> count(each.items()), FIGURE)
            .column("Holders", each -> count(each.holders()), FIGURE, WIDE)
            .column("Transfers", each -> count(each.transfers()), FIGURE, WIDE)
            .column("Coverage", each -> Coverage.mark(each.coverage()), SLIM)
            .opening(opened);
    return View.page(
        "NFTs",
        heading("NFT collections", "The most transferred first"),
        card(
            table.of(page.list(NftCollection.class), "No NFT is indexed yet."), visit.pager(page)));
  }

  static View items(Visit visit) {
    Answer page = visit.ask(ROUTE + "/items").page(Gallery.SIZE);
    DomContent gallery =
        new Gallery(visit)
            .of(
                page.list(NftItems.Item.class),
                item -> Gallery.Tile.of(visit, item),
                "No item is known.");
    return frame(
        visit,
        page.beside("collection", NftCollection.class),
        true,
        all(gallery, visit.pager(page)));
  }

  static View transfers(Visit visit) {
    return frame(
        visit,
        visit.ask(ROUTE).get().one(NftCollection.class),
        false,
        new Activity(visit).transfers(visit.ask(ROUTE + "/transfers").page()));
  }

  /** Its one owner, or how many hold it. */
  static DomContent ownership(Visit visit, NftItems.Item item) {
    if (Boolean.TRUE.equals(item.burned())) {
      return badge("burned", Tone.PLAIN);
    }
    if (item.owner() != null) {
      return new Names(visit).address(item.owner());
    }
    return item.holders() == null
        ? unknown()
        : text(grouped(item.holders()) + (item.holders() == 1 ? " holder" : " holders"));
  }

  private static View frame(
      Visit visit, NftCollection collection, boolean isItems, DomContent content) {
    Link home = visit.to("nfts", collection.contract());
    return View.page(
        Names.title(collection.name(), collection.symbol()),
        heading(
            words(
                Names.label(collection.name(), collection.symbol(), ""),
                badge(Names.standard(collection.standard()), Tone.PLAIN)),
            hash(collection.contract()),
            action(new Names(visit).addressLink(collection.contract()), "Contract"),
            collection.token() == null
                ? null
                : action(visit.to("holders").with("token", collection.token()), "Rich list")),
        Coverage.notice(collection.coverage(), collection.coverageReason()),
        stats(
            stat("Items", count(collection.items()), "in the collection"),
            stat("Holders", count(collection.holders()), "of at least one item"),
            stat(
                "Transfers",
                count(collection.transfers()),
                "since block " + grouped(collection.firstHeight()))),
        tabs(choice(home, "Items", isItems), choice(home.at("transfers"), "Transfers", !isItems)),
        card(content));
  }
}
