package io.chaintally.api.pages;

import static io.chaintally.api.pages.Parts.link;
import static io.chaintally.api.pages.Parts.words;
import static j2html.TagCreator.each;
import static j2html.TagCreator.filter;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;

import io.chaintally.api.TokenInfo;
import j2html.tags.DomContent;
import java.util.List;
import java.util.stream.Stream;

/** The options under a field that the visitor types in. */
final class Suggestions {
  private static final int MAX = 10;

  private Suggestions() {}

  /** Each opens its rich list, with the block and the order that were chosen. */
  static View ofTokens(Visit visit) {
    String typed = visit.text("q");
    Link list = new Link(visit.to("holders").path(), visit.here().with("q", null).query());
    return of(
        tokensWithBalances(visit, typed).stream()
            .map(
                token ->
                    option(
                        list.with("token", token.id()),
                        Names.label(token.name(), token.symbol(), typed),
                        words(
                            Coverage.markIfLacking(token.coverage()),
                            Names.id(token.id(), typed)))),
        TokensPage.noneFound(typed));
  }

  /** The most held first. */
  static List<TokenInfo> tokensWithBalances(Visit visit, String typed) {
    return filter(
        visit.ask("/tokens").with("search", typed).first(MAX).list(TokenInfo.class),
        TokenInfo::hasBalances);
  }

  static View of(Stream<DomContent> options, String ifNone) {
    List<DomContent> shown = options.limit(MAX).toList();
    return new View.Fragment(shown.isEmpty() ? p(ifNone) : each(shown.stream()));
  }

  static DomContent option(Link target, DomContent label, DomContent remark) {
    return link(target, label, span(remark).withClass("muted"))
        .attr("role", "option")
        .withTabindex(-1);
  }
}
