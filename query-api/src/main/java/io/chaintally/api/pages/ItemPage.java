package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.share;
import static io.chaintally.api.pages.Layout.heading;
import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.choice;
import static io.chaintally.api.pages.Parts.error;
import static io.chaintally.api.pages.Parts.fact;
import static io.chaintally.api.pages.Parts.facts;
import static io.chaintally.api.pages.Parts.link;
import static io.chaintally.api.pages.Parts.tabs;
import static io.chaintally.api.pages.Parts.warning;
import static io.chaintally.api.pages.Parts.words;
import static io.chaintally.api.pages.Table.Style.FIGURE;
import static io.chaintally.api.pages.Table.Style.WHOLE;
import static j2html.TagCreator.bdi;
import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.li;
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;

import com.google.common.base.Strings;
import io.chaintally.api.Holders.Holder;
import io.chaintally.api.explorer.NftItems;
import io.chaintally.api.nft.ItemMetadata.NftAttribute;
import io.chaintally.api.nft.ItemMetadata.NftMetadata;
import j2html.tags.DomContent;
import java.util.function.Supplier;

/** One NFT: its picture, what its metadata claims, its transfers and its owners. */
final class ItemPage {
  private static final String ROUTE = "/nfts/{contract}/items/{id}";

  private ItemPage() {}

  static View transfers(Visit visit) {
    return frame(
        visit, true, () -> new Activity(visit).transfers(visit.ask(ROUTE + "/transfers").page()));
  }

  static View owners(Visit visit) {
    return frame(visit, false, () -> ownersTable(visit, visit.ask(ROUTE + "/owners").page()));
  }

  private static View frame(Visit visit, boolean isTransfers, Supplier<DomContent> list) {
    NftItems.Item item = visit.ask(ROUTE).get().one(NftItems.Item.class);
    Gallery.Tile tile = Gallery.Tile.of(visit, item);
    NftMetadata metadata = visit.ask(ROUTE + "/metadata").get().one(NftMetadata.class);
    Link home = new Names(visit).itemLink(item.contract(), item.id());
    return View.page(
        Names.title(item.collectionName(), item.symbol()) + " #" + item.id(),
        heading(
            words(tile.title(), Coverage.markIfLacking(item.coverage())),
            link(
                visit.to("nfts", item.contract()),
                Names.label(item.collectionName(), item.symbol(), ""))),
        state(metadata),
        div(new Gallery(visit).picture(tile), about(visit, item, metadata)).withClass("item"),
        tabs(
            choice(home, "Transfers", isTransfers),
            choice(home.at("owners"), "Owners", !isTransfers)),
        card(visit.mainly(list)));
  }

  private static DomContent state(NftMetadata metadata) {
    String why = Untrusted.prose(Strings.nullToEmpty(metadata.error()));
    return switch (metadata.state()) {
      case "pending" -> warning("Its metadata is not fetched yet", why);
      case "retryable" ->
          warning("Its metadata could not be fetched, and will be tried again", why);
      case "permanent" -> error("Its metadata cannot be fetched", why);
      default -> why.isEmpty() ? all() : warning("A part of its metadata is missing", why);
    };
  }

  /** Its URI is a stranger's, so it is shown and not linked. */
  private static DomContent about(Visit visit, NftItems.Item item, NftMetadata metadata) {
    return card(
        facts(
            fact("Id", code(item.id())),
            fact("Contract", new Names(visit).address(item.contract())),
            fact("Type", text(Names.standard(item.standard()))),
            fact("Owned by", CollectionPages.ownership(visit, item)),
            item.owner() == null ? fact("Supply", item.supply(), Unit.COUNT::amount) : null,
            fact("Description", metadata.description(), text -> bdi(Untrusted.prose(text))),
            fact(
                "Metadata",
                metadata.uri(),
                uri ->
                    uri.startsWith("data:")
                        ? text("Given by the contract itself")
                        : code(Untrusted.line(uri))),
            metadata.attributes().isEmpty()
                ? null
                : fact(
                    "Traits",
                    ul(each(metadata.attributes(), ItemPage::trait)).withClass("traits"))));
  }

  private static DomContent trait(NftAttribute trait) {
    return li(
        bdi(Untrusted.name(trait.traitType())).withClass("muted"),
        bdi(Untrusted.name(trait.value())));
  }

  private static DomContent ownersTable(Visit visit, Answer page) {
    return all(
        new Table<Holder>("Owners")
            .column("Address", owner -> new Names(visit).address(owner.address()), WHOLE)
            .column("Holds", owner -> Unit.COUNT.amount(owner.balance()), FIGURE)
            .column("Share", owner -> share(owner.share()), FIGURE)
            .of(page.list(Holder.class), "Nobody is known to own it."),
        visit.pager(page));
  }
}
