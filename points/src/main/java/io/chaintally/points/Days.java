package io.chaintally.points;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Turns a sum over seconds into one over days. It is the only place where points are rounded. */
public final class Days {
  public static final long DAY = 86_400;
  public static final BigDecimal SECONDS = BigDecimal.valueOf(DAY);

  private Days() {}

  public static BigDecimal of(BigDecimal sumOverSeconds, int decimals) {
    return sumOverSeconds.divide(SECONDS, decimals, RoundingMode.DOWN);
  }

  /** Without an exponent, and without zeros at the end of its decimals. */
  public static String plain(BigDecimal number) {
    String text = number.toPlainString();
    return text.indexOf('.') < 0
        ? text
        : CharMatcher.is('.').trimTrailingFrom(CharMatcher.is('0').trimTrailingFrom(text));
  }
}
