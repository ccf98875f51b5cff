package io.chaintally.simnode.evm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.chaintally.simnode.Dice;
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
    String digits = of(value.toByteArray());
    int first = 2;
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
    return Dice.hex(bytes);
  }

  /** The values one after the other, each padded on the left to 32 bytes. */
  static String words(String... values) {
    return words(List.of(values));
  }

  static String words(List<String> values) {
    byte[] text = new byte[2 + 64 * values.size()];
    Arrays.fill(text, (byte) '0');
    text[1] = 'x';
    int end = 2;
    for (String value : values) {
      byte[] digits = value.getBytes(ISO_8859_1);
      end += 64;
      System.arraycopy(digits, 2, text, end - digits.length + 2, digits.length - 2);
    }
    return new String(text, ISO_8859_1);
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
