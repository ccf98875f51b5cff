package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.count;
import static io.chaintally.api.pages.Figures.grouped;
import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.stat;

import io.chaintally.api.TokenInfo;
import j2html.tags.DomContent;

/** A token's totals, for a row of figures. */
final class TokenStats {
  private TokenStats() {}

  static DomContent holders(TokenInfo token) {
    return token.holders() != null
        ? stat("Holders", count(token.holders()), "with a balance above zero")
        : stat("Known holders", count(token.knownHolders()), "there may be more");
  }

  static DomContent supply(TokenInfo token) {
    return stat(
        "Supply",
        Unit.of(token).amount(token.supply()),
        token.supply() == null
            ? "it takes complete coverage"
            : token.decimals() == null
                ? "in base units: it states no decimals"
                : "the sum of all balances");
  }

  static DomContent transfers(Visit visit, TokenInfo token) {
    return token.transfers() == null
        ? all()
        : stat(
            "Transfers",
            count(token.transfers()),
            visit.worded("since block ") + grouped(token.firstHeight()));
  }
}
