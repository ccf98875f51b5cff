package io.chaintally.chains.bitcoin;

import java.util.Arrays;

/** Bech32 and CashAddr both spell bytes in groups of five bits. */
final class Bits {
  private Bits() {}

  /** The last group is filled up with zeros. */
  static byte[] toFives(byte[] bytes) {
    return regroup(bytes, 8, 5, (bytes.length * 8 + 4) / 5);
  }

  /** Throws {@link IllegalArgumentException} unless {@link #toFives} can have made them. */
  static byte[] toBytes(byte[] fives) {
    byte[] bytes = regroup(fives, 5, 8, fives.length * 5 / 8);
    if (!Arrays.equals(toFives(bytes), fives)) {
      throw new IllegalArgumentException("wrong padding");
    }
    return bytes;
  }

  private static byte[] regroup(byte[] groups, int from, int to, int length) {
    byte[] regrouped = new byte[length];
    int pending = 0;
    int bits = 0;
    int next = 0;
    for (int i = 0; i < length; i++) {
      for (; bits < to; bits += from) {
        pending = pending << from | (next < groups.length ? groups[next++] & 0xff : 0);
      }
      bits -= to;
      regrouped[i] = (byte) (pending >>> bits & ((1 << to) - 1));
    }
    return regrouped;
  }
}
