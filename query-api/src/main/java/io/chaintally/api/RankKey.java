package io.chaintally.api;

import java.math.BigInteger;
import java.util.Map;

/**
 * A place in rank order: just above the holder with this key, if there is one.
 *
 * @param inverse the balance with its 256 bits flipped
 */
record RankKey(BigInteger inverse, String address) {
  private static final BigInteger ALL_ONES = BigInteger.TWO.pow(256).subtract(BigInteger.ONE);

  static final RankKey TOP = new RankKey(BigInteger.ZERO, "");

  /** Below the smallest balance, and above those that are not known. */
  static final RankKey BOTTOM = new RankKey(ALL_ONES, "");

  static RankKey above(BigInteger balance, String address) {
    return new RankKey(ALL_ONES.subtract(balance), address);
  }

  static RankKey below(BigInteger balance, String address) {
    // It sorts before every character that an address can have.
    return above(balance, address + "!");
  }

  /** The SQL condition for the keys from this one down to the other, with its values bound. */
  String downTo(RankKey lower, Map<String, Object> values) {
    return compared(">=", values) + " AND " + lower.compared("<", values);
  }

  /** It names the address only if it must, since that is the costliest column to read. */
  private String compared(String operator, Map<String, Object> values) {
    int number = values.size();
    values.put("inverse" + number, inverse.toString());
    if (address.isEmpty()) {
      return "inverse %s {inverse%d:UInt256}".formatted(operator, number);
    }
    values.put("address" + number, address);
    return "(inverse %1$s {inverse%3$d:UInt256} OR (inverse = {inverse%3$d:UInt256} AND address %2$s {address%3$d:String}))"
        .formatted(operator.charAt(0), operator, number);
  }
}
