package io.chaintally.simnode.evm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Hexadecimal text, as JSON-RPC and the contract ABI spell it. */
final class Hex {
  private Hex() {}

  static String quantity(long value) {
    return "0x" + Long.toHexString(value);
  }

  static String quantity(BigInteger value) {
    // BigInteger's own conversion divides repeatedly, which would dominate rendering.
    String digits = HexFormat.of().formatHex(value.toByteArray());
    int first = 0;
    while (first < digits.length() - 1 && digits.charAt(first) == '0') {
      first++;
    }
    return "0x" + digits.substring(first);
  }

  static BigInteger number(String hex) {
    return new BigInteger(hex.substring(2), 16);
  }

  static byte[] bytes(String hex) {
    return HexFormat.of().parseHex(hex, 2, hex.length());
  }

  static String of(byte[] bytes) {
    return "0x" + HexFormat.of().formatHex(bytes);
  }

  /** The values one after the other, each padded on the left to 32 bytes. */
  static String words(String... values) {
    return words(List.of(values));
  }

  static String words(List<String> values) {
    StringBuilder text = new StringBuilder("0x");
    for (String value : values) {
      text.append("0".repeat(66 - value.length())).append(value, 2, value.length());
    }
    return text.toString();
  }

  /** The text padded on the right to whole words. */
  static String paddedText(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return of(Arrays.copyOf(bytes, (bytes.length + 31) / 32 * 32));
  }

  static String join(String first, String second) {
    return first + second.substring(2);
  }
}
