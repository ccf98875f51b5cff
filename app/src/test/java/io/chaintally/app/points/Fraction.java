package io.chaintally.app.points;

import java.math.BigDecimal;
import java.math.BigInteger;

/** An exact rational number. */
record Fraction(BigInteger above, BigInteger below) {
  static final Fraction NONE = of(0);

  Fraction {
    BigInteger common = above.gcd(below);
    above = above.divide(common);
    below = below.divide(common);
  }

  static Fraction of(Object decimal) {
    BigDecimal value = new BigDecimal(decimal.toString());
    return new Fraction(value.unscaledValue(), BigInteger.TEN.pow(value.scale()));
  }

  Fraction plus(Fraction other) {
    return new Fraction(
        above.multiply(other.below).add(other.above.multiply(below)), below.multiply(other.below));
  }

  Fraction times(Fraction other) {
    return new Fraction(above.multiply(other.above), below.multiply(other.below));
  }

  Fraction over(Fraction other) {
    return new Fraction(above.multiply(other.below), below.multiply(other.above));
  }

  BigDecimal roundedDown() {
    return new BigDecimal(above.multiply(BigInteger.TEN.pow(18)).divide(below), 18);
  }
}
