package io.chaintally.api.pages;

import static io.chaintally.api.pages.Parts.empty;
import static io.chaintally.api.pages.Parts.link;
import static j2html.TagCreator.bdi;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.img;
import static j2html.TagCreator.li;
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;

import io.chaintally.api.explorer.NftItems;
import j2html.tags.DomContent;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** NFTs as pictures. Each is this server's stored copy, so no visitor asks a stranger's host. */
record Gallery(Visit visit) {
  /** A browser asks for all pictures of a page at once, and each counts against its throttle. */
  static final int SIZE = 12;

  /** What is shown of one item. */
  record Tile(
      String contract, String id, @Nullable String name, boolean hasImage, DomContent remark) {
    static Tile of(Visit visit, NftItems.Item item) {
      return new Tile(
          item.contract(),
          item.id(),
          item.name(),
          item.hasImage(),
          CollectionPages.ownership(visit, item));
    }

    DomContent title() {
      String shown = Untrusted.name(name);
      return shown.isEmpty() ? Names.item(id) : bdi(shown);
    }
  }

  <T> DomContent of(List<T> items, Function<T, Tile> tile, String ifEmpty) {
    return items.isEmpty()
        ? empty(ifEmpty)
        : ul(each(items, item -> listed(tile.apply(item)))).withClass("gallery");
  }

  DomContent picture(Tile tile) {
    Link copy = visit.apiLink("nfts", tile.contract(), "items", tile.id(), "image");
    return div(tile.hasImage() ? img().withSrc(copy.toString()).withAlt("") : text("No picture"))
        .withClass("picture");
  }

  private DomContent listed(Tile tile) {
    return li(
        link(new Names(visit).itemLink(tile.contract(), tile.id()), picture(tile), tile.title()),
        div(tile.remark()).withClass("muted"));
  }
}
