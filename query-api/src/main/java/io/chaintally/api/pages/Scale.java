package io.chaintally.api.pages;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A chart's vertical axis, with round numbers as its ticks. */
record Scale(List<BigDecimal> ticks) {
  private static final BigDecimal MAX_STEPS = BigDecimal.valueOf(4);
  private static final List<String> THOUSANDS = List.of("", "k", "M", "B", "T");

  /**
   * @param finest the least difference between two values, a power of ten
   */
  static Scale covering(BigDecimal min, BigDecimal max, BigDecimal finest) {
    // A range below a hundredth of the values would need long labels, and make noise look large.
    BigDecimal range =
        max.signum() == 0 ? BigDecimal.ONE : max.subtract(min).max(max.movePointLeft(2));
    BigDecimal least = range.divide(MAX_STEPS).max(finest);
    BigDecimal step =
        IntStream.of(1, 2, 5, 10)
            .mapToObj(digit -> BigDecimal.valueOf(digit).scaleByPowerOfTen(exponent(least)))
            .filter(round -> round.compareTo(least) >= 0)
            .findFirst()
            .orElseThrow();
    List<BigDecimal> ticks = new ArrayList<>();
    ticks.add(min.divide(step, 0, RoundingMode.FLOOR).multiply(step));
    do {
      ticks.add(ticks.get(ticks.size() - 1).add(step));
    } while (ticks.get(ticks.size() - 1).compareTo(max) < 0);
    return new Scale(ticks);
  }

  /** From 0 at the lowest tick to 1 at the highest. */
  double place(BigDecimal value) {
    BigDecimal low = ticks.get(0);
    return value
        .subtract(low)
        .divide(ticks.get(ticks.size() - 1).subtract(low), MathContext.DECIMAL32)
        .doubleValue();
  }

  /** Short and exact, such as 2.5M or 4e-9. */
  static String label(BigDecimal tick) {
    if (tick.signum() == 0) {
      return "0";
    }
    int exponent = exponent(tick);
    boolean isNamed = exponent >= -3 && exponent < 3 * THOUSANDS.size();
    int shift = isNamed ? Math.max(0, exponent) / 3 * 3 : exponent;
    return tick.movePointLeft(shift).stripTrailingZeros().toPlainString()
        + (isNamed ? THOUSANDS.get(shift / 3) : "e" + exponent);
  }

  private static int exponent(BigDecimal number) {
    return number.precision() - number.scale() - 1;
  }
}
