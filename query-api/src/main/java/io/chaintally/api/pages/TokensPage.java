package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.count;
import static io.chaintally.api.pages.Figures.grouped;
import static io.chaintally.api.pages.Forms.entry;
import static io.chaintally.api.pages.Forms.formFor;
import static io.chaintally.api.pages.Layout.heading;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.link;
import static io.chaintally.api.pages.Parts.muted;
import static io.chaintally.api.pages.Parts.unknown;
import static io.chaintally.api.pages.Table.Style.FIGURE;
import static io.chaintally.api.pages.Table.Style.ROOMY;
import static io.chaintally.api.pages.Table.Style.SLIM;
import static io.chaintally.api.pages.Table.Style.WIDE;
import static j2html.TagCreator.button;
import static j2html.TagCreator.span;

import io.chaintally.api.TokenInfo;
import j2html.tags.DomContent;
import java.util.function.Function;

/** All tokens, the most held first. */
final class TokensPage {
  private TokensPage() {}

  static View page(Visit visit) {
    String search = visit.text("search");
    return View.page(
        "Tokens",
        heading(
            "Tokens",
            "The most held first. Anyone can name a token anything: its id tells which it is.",
            formFor(
                    visit.to("tokens"),
                    entry("search", "search", search)
                        .withPlaceholder("Name, symbol or id")
                        .attr("aria-label", "Filter the tokens"),
                    button("Filter"))
                .withClass("inline")),
        visit.mainly(
            () -> {
              Answer page = visit.ask("/tokens").passing("search").page();
              return card(
                  table(visit, token -> visit.to("tokens", token.id()))
                      .of(page.list(TokenInfo.class), noneFound(search)),
                  visit.pager(page));
            }));
  }

  static String noneFound(String search) {
    return search.isEmpty()
        ? "No token is indexed yet."
        : "No token matches “%s”.".formatted(Untrusted.name(search));
  }

  static Table<TokenInfo> table(Visit visit, Function<TokenInfo, Link> opened) {
    String typed = visit.text("search");
    return new Table<TokenInfo>("Tokens")
        .column(
            "Token",
            token -> link(opened.apply(token), Names.label(token.name(), token.symbol(), typed)))
        .column("Id", token -> span(Names.id(token.id(), typed)).withClass("muted"), WIDE)
        .column("Type", token -> muted(Names.standard(token.standard())), ROOMY)
        .column("Holders", TokensPage::holders, FIGURE)
        .column(
            "Transfers",
            token -> token.transfers() == null ? muted("–") : count(token.transfers()),
            FIGURE,
            ROOMY)
        .column(
            "Supply",
            token -> token.supply() == null ? unknown() : Unit.of(token).number(token.supply()),
            FIGURE,
            WIDE)
        .column("Coverage", token -> Coverage.mark(token.coverage()), SLIM)
        .opening(opened);
  }

  private static DomContent holders(TokenInfo token) {
    if (token.holders() != null || token.knownHolders() == 0) {
      return count(token.holders());
    }
    return span(grouped(token.knownHolders()) + "+").withTitle("Those that are known");
  }
}
