package io.chaintally.api.pages;

import static j2html.TagCreator.bdi;
import static j2html.TagCreator.each;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import io.chaintally.api.TokenInfo;
import j2html.tags.DomContent;
import j2html.tags.specialized.SpanTag;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * What an amount counts. No amount passes through a floating-point number.
 *
 * @param decimals null if the token states none, so that its amounts stay in base units
 */
record Unit(@Nullable String symbol, @Nullable Long decimals) {
  static final Unit COUNT = new Unit(null, 0L);

  static final Unit GAS_PRICE = new Unit("gwei", 9L);

  static Unit of(TokenInfo token) {
    return new Unit(token.symbol(), token.decimals());
  }

  BigDecimal value(String baseUnits) {
    return new BigDecimal(new BigInteger(baseUnits), decimals == null ? 0 : decimals.intValue());
  }

  /** Such as 1,234.5 ETH. */
  String plain(String baseUnits) {
    return (Figures.grouped(value(baseUnits).stripTrailingZeros()) + " " + Untrusted.name(symbol))
        .strip();
  }

  DomContent amount(@Nullable String baseUnits) {
    return baseUnits == null ? Parts.unknown() : withSymbol(number(baseUnits));
  }

  /** With its sign, and in the colour of a gain or a loss. */
  DomContent change(@Nullable String baseUnits) {
    if (baseUnits == null || baseUnits.equals("0")) {
      return amount(baseUnits);
    }
    return withSymbol(
        baseUnits.startsWith("-")
            ? span(text("−"), number(baseUnits.substring(1))).withClass("loss")
            : span(text("+"), number(baseUnits)).withClass("gain"));
  }

  /** For a column of one token: it keeps every decimal, so that the points line up. */
  DomContent aligned(String baseUnits) {
    return digits(value(baseUnits), baseUnits);
  }

  /** A column's heading, such as Balance (ETH). */
  String heading(String what) {
    String name = Untrusted.name(symbol);
    return name.isEmpty() || name.length() > 12 ? what : what + " (" + name + ")";
  }

  DomContent number(String baseUnits) {
    return digits(value(baseUnits).stripTrailingZeros(), baseUnits);
  }

  private DomContent withSymbol(DomContent number) {
    String name = Untrusted.name(symbol);
    return name.isEmpty() ? number : each(number, text(" "), bdi(name).withClass("unit"));
  }

  private DomContent digits(BigDecimal value, String baseUnits) {
    String digits = Figures.grouped(value);
    int point = digits.indexOf('.');
    SpanTag amount =
        point < 0
            ? span(digits)
            : span(
                text(digits.substring(0, point)),
                span(digits.substring(point)).withClass("fraction"));
    // Shortening would leave only zeros of it.
    boolean small = value.signum() > 0 && digits.startsWith("0.00");
    return amount.withClass(small ? "amount small" : "amount").withTitle(plain(baseUnits));
  }
}
