package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.grouped;
import static io.chaintally.api.pages.Parts.link;
import static io.chaintally.api.pages.Parts.muted;
import static io.chaintally.api.pages.Parts.unknown;
import static io.chaintally.api.pages.Untrusted.highlight;
import static j2html.TagCreator.bdi;
import static j2html.TagCreator.mark;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import io.chaintally.api.TokenInfo;
import io.chaintally.chains.ChainFormat;
import j2html.tags.DomContent;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How addresses, blocks, transactions and tokens are shown, each as a link to its page. */
record Names(Visit visit) {
  private static final int TAIL = 6;
  private static final int SHORT = 16;

  /** The style sheet shortens its middle where room is scarce. */
  static DomContent hash(String text) {
    if (text.length() <= SHORT) {
      return span(text).withClass("hash");
    }
    int cut = text.length() - TAIL;
    return span(span(text.substring(0, cut)), text(text.substring(cut)))
        .withClass("hash")
        .withTitle(text);
  }

  /** A token's or a collection's name, or else its symbol. */
  static String title(@Nullable String name, @Nullable String symbol) {
    return Stream.of(Untrusted.name(name), Untrusted.name(symbol))
        .filter(text -> !text.isEmpty())
        .findFirst()
        .orElse("Unnamed token");
  }

  static String title(TokenInfo token) {
    return title(token.name(), token.symbol());
  }

  /** Name and symbol, with what the user typed marked in both. */
  static DomContent label(@Nullable String name, @Nullable String symbol, String typed) {
    return span(
            bdi(highlight(title(name, symbol), typed)).withClass("name"),
            text(" "),
            bdi(highlight(Untrusted.name(symbol), typed)).withClass("unit"))
        .withClass("token");
  }

  /** Names can be copied, so this is what tells one token from another. */
  static DomContent id(String token, String typed) {
    if (typed.length() < 3 || !token.regionMatches(true, 0, typed, 0, typed.length())) {
      return hash(token);
    }
    return mark(hash(token));
  }

  static String standard(String standard) {
    return standard.equals(ChainFormat.NATIVE)
        ? "Native coin"
        : standard.toUpperCase(Locale.ROOT).replaceFirst("(?<=\\D)(?=\\d)", "-");
  }

  static DomContent symbolOrId(String token, @Nullable String symbol) {
    String shown = Untrusted.name(symbol);
    return shown.isEmpty() ? hash(token) : bdi(shown).withClass("name").withTitle(token);
  }

  /** An NFT's id. */
  static DomContent item(String id) {
    return id.length() <= SHORT ? text("#" + id) : hash("#" + id);
  }

  Link itemLink(String contract, String id) {
    return visit.to("nfts", contract, "items", id);
  }

  DomContent symbol(String token, @Nullable String symbol) {
    return link(visit.to("tokens", token), symbolOrId(token, symbol));
  }

  Link addressLink(String address) {
    return visit.to("addresses", address);
  }

  DomContent address(@Nullable String address) {
    return address == null ? muted("–") : link(addressLink(address), hash(address));
  }

  /** A validator's consensus address is no account, and has no page. */
  DomContent producer(@Nullable String producer) {
    return producer == null || visit.isAddress(producer) ? address(producer) : hash(producer);
  }

  DomContent block(@Nullable Long height) {
    return height == null ? unknown() : link(visit.to("blocks", height), grouped(height));
  }

  DomContent transaction(@Nullable String hash) {
    return hash == null ? muted("–") : link(visit.to("transactions", hash), hash(hash));
  }
}
