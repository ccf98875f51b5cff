package io.chaintally.chains.bitcoin;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Bitcoin Cash's addresses. */
final class CashAddr {
  private static final String DIGITS = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
  private static final long[] GENERATORS = {
    0x98f2bc8e61L, 0x79b76d99e2L, 0xf33e5fb3c4L, 0xae2eabe2a8L, 0x1e4f43e470L
  };
  private static final int CHECKSUM_DIGITS = 8;

  // The bits of the version byte.
  private static final int LONG_HASH = 0x03;
  private static final int SCRIPT = 0x08;
  private static final int TAKES_TOKENS = 0x10;

  private CashAddr() {}

  static String encode(String prefix, Payee payee) {
    byte[] version = {(byte) versionOf(payee)};
    byte[] values = Bits.toFives(Bytes.concat(version, payee.hash()));
    long checksum = remainder(prefix, Arrays.copyOf(values, values.length + CHECKSUM_DIGITS));
    StringBuilder text = new StringBuilder(prefix).append(':');
    for (byte value : values) {
      text.append(DIGITS.charAt(value));
    }
    for (int i = CHECKSUM_DIGITS - 1; i >= 0; i--) {
      text.append(DIGITS.charAt((int) (checksum >>> (5 * i) & 31)));
    }
    return text.toString();
  }

  /**
   * Null, or an {@link IllegalArgumentException}, if it is no such address. The prefix can be left
   * out, and an address that takes tokens names the same script as one that does not.
   */
  static @Nullable Payee decode(String prefix, String text) {
    String lower = Ascii.toLowerCase(text);
    String digits = lower.startsWith(prefix + ":") ? lower.substring(prefix.length() + 1) : lower;
    if (!(text.equals(lower) || text.equals(Ascii.toUpperCase(text)))
        || digits.length() < CHECKSUM_DIGITS + 2
        || !CharMatcher.anyOf(DIGITS).matchesAllOf(digits)) {
      return null;
    }
    byte[] values = Bytes.toArray(digits.chars().map(DIGITS::indexOf).boxed().toList());
    if (remainder(prefix, values) != 0) {
      return null;
    }
    byte[] bytes = Bits.toBytes(Arrays.copyOf(values, values.length - CHECKSUM_DIGITS));
    boolean isScript = (bytes[0] & SCRIPT) != 0;
    Payee payee =
        new Payee(
            isScript ? Payee.Kind.SCRIPT : Payee.Kind.KEY,
            Arrays.copyOfRange(bytes, 1, bytes.length));
    int length = payee.hash().length;
    boolean hasScript = length == Payee.SHORT_HASH || (isScript && length == Payee.LONG_HASH);
    return hasScript && (bytes[0] & ~TAKES_TOKENS) == versionOf(payee) ? payee : null;
  }

  private static int versionOf(Payee payee) {
    return (payee.kind() == Payee.Kind.SCRIPT ? SCRIPT : 0)
        | (payee.hash().length == Payee.LONG_HASH ? LONG_HASH : 0);
  }

  private static long remainder(String prefix, byte[] values) {
    long remainder = 1;
    for (int i = 0; i < prefix.length(); i++) {
      remainder = shift(remainder, prefix.charAt(i) & 31);
    }
    remainder = shift(remainder, 0);
    for (byte value : values) {
      remainder = shift(remainder, value);
    }
    return remainder ^ 1;
  }

  private static long shift(long remainder, int value) {
    long shifted = (remainder & 0x07_ffff_ffffL) << 5 ^ value;
    for (int i = 0; i < GENERATORS.length; i++) {
      shifted ^= GENERATORS[i] & -(remainder >>> (35 + i) & 1);
    }
    return shifted;
  }
}
