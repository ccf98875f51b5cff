package io.chaintally.points;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Comparator;

/**
 * An account and its points.
 *
 * @param points above zero, and with just as many decimals as the programme has
 */
public record Standing(String address, BigDecimal points) {
  static final Comparator<Standing> ORDER =
      Comparator.comparing(Standing::points).reversed().thenComparing(Standing::address);

  /** The points as a whole number, for contracts. */
  public BigInteger units() {
    return points.unscaledValue();
  }
}
