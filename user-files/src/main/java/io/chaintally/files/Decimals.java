package io.chaintally.files;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a number with a decimal point (the first custom) and with a decimal comma. */
final class Decimals {
  private static final int MAX_LENGTH = 200;
  private static final Pattern POINT = pattern("\\.", ",");
  private static final Pattern COMMA = pattern(",", "\\.");
  private static final Pattern NOT_DIGITS = Pattern.compile("\\D");

  /** A spreadsheet writes 12 digits and more this way, and drops all but the first few. */
  private static final Pattern ROUNDED = Pattern.compile("(?i).*\\dE\\+?0?(1[1-9]|[2-9]\\d)");

  private Decimals() {}

  private static Pattern pattern(String decimalSign, String thousandsMark) {
    // Groups of two are India's.
    return Pattern.compile(
        ("(?<sign>[-+\u2212]?)(?=%1$s?\\d)"
                + "(?<whole>\\d*|[1-9]\\d{0,2}(?<mark>[%2$s '\u2019_])"
                + "((\\d{3}\\k<mark>)*|(\\d{2}\\k<mark>)+)\\d{3})"
                + "(%1$s(?<fraction>\\d*))?(?<exponent>[eE][-+]?0?\\d{1,2})?")
            .formatted(decimalSign, thousandsMark));
  }

  static Spelling<BigDecimal> read(String text) {
    return text.length() > MAX_LENGTH || isRounded(text)
        ? Spelling.plain(null)
        : new Spelling<>(read(POINT, text), read(COMMA, text));
  }

  static String complaint(String text) {
    return text.length() <= MAX_LENGTH && isRounded(text)
        ? "which a spreadsheet may have rounded. Write every digit, in a column formatted as text"
        : "which is not a number. Write only the number, such as 1234.5";
  }

  private static boolean isRounded(String text) {
    return ROUNDED.matcher(text).matches();
  }

  private static @Nullable BigDecimal read(Pattern custom, String text) {
    Matcher parts = custom.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    String fraction = parts.group("fraction");
    String exponent = parts.group("exponent");
    if (exponent != null && parts.group("mark") != null) {
      return null;
    }
    BigDecimal size =
        new BigDecimal(
            NOT_DIGITS.matcher(parts.group("whole")).replaceAll("")
                + (fraction == null ? "" : "." + fraction)
                + (exponent == null ? "" : exponent));
    size = size.setScale(Math.max(size.scale(), 0));
    String sign = parts.group("sign");
    return sign.isEmpty() || sign.equals("+") ? size : size.negate();
  }
}
