package io.chaintally.api.pages;

import static io.chaintally.api.pages.Layout.heading;
import static io.chaintally.api.pages.Names.hash;
import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.badge;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.link;
import static io.chaintally.api.pages.Parts.words;
import static io.chaintally.api.pages.Table.Style.SLIM;
import static io.chaintally.api.pages.Table.Style.WHOLE;
import static io.chaintally.api.pages.Table.Style.WIDE;
import static j2html.TagCreator.span;

import io.chaintally.api.explorer.Search.Result;
import io.chaintally.api.pages.Parts.Tone;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Set;

/** What the search box finds. */
final class SearchPage {
  private SearchPage() {}

  /** A single result is opened at once. */
  static View page(Visit visit) {
    List<Result> results = find(visit);
    if (results.size() == 1) {
      return new View.Redirect(target(visit, results.get(0)));
    }
    String typed = visit.text("q");
    Table<Result> table =
        new Table<Result>("Results")
            .column("Result", result -> link(target(visit, result), label(result, typed)))
            .column(
                "Id",
                result -> isNamed(result) ? span(hash(result.id())).withClass("muted") : all(),
                WIDE,
                WHOLE)
            .column("Type", result -> badge(result.type(), Tone.PLAIN), SLIM)
            .opening(result -> target(visit, result));
    return View.page(
        "Search",
        heading("Search", "Exact matches come first."),
        card(table.of(results, noneFound(typed))));
  }

  static View suggestions(Visit visit) {
    String typed = visit.text("q");
    return Suggestions.of(
        find(visit).stream()
            .map(
                result ->
                    Suggestions.option(
                        target(visit, result),
                        label(result, typed),
                        words(
                            isNamed(result) ? hash(result.id()) : null,
                            badge(result.type(), Tone.PLAIN)))),
        noneFound(typed));
  }

  private static List<Result> find(Visit visit) {
    return visit.parameter("q") == null
        ? List.of()
        : visit.ask("/search").passing("q").get().list(Result.class);
  }

  private static String noneFound(String typed) {
    return typed.isEmpty()
        ? "Type an address, a hash, a block's height, or the start of a token's name."
        : "Nothing that is indexed matches “%s”.".formatted(Untrusted.line(typed));
  }

  private static boolean isNamed(Result result) {
    return Set.of("token", "collection", "item").contains(result.type());
  }

  private static DomContent label(Result result, String typed) {
    return isNamed(result) ? Names.label(result.name(), result.symbol(), typed) : hash(result.id());
  }

  private static Link target(Visit visit, Result result) {
    String id = result.id();
    return switch (result.type()) {
      case "block" -> visit.to("blocks", id);
      case "transaction" -> visit.to("transactions", id);
      case "token" -> visit.to("tokens", id);
      case "collection" -> visit.to("nfts", id);
      case "item" ->
          new Names(visit)
              .itemLink(id.substring(0, id.indexOf(':')), id.substring(id.indexOf(':') + 1));
      default -> visit.to("addresses", id);
    };
  }
}
