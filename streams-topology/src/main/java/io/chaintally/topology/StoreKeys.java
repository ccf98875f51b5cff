package io.chaintally.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;

/** Keys as the stores keep them: UTF-8, with each 0x and 40 hex digits packed into 21 bytes. */
final class StoreKeys {
  /** No UTF-8 text has this byte. */
  private static final byte PACKED = (byte) 0xFF;

  private static final int DIGITS = 40;
  private static final byte[] NIBBLES = new byte[256];

  static {
    Arrays.fill(NIBBLES, (byte) -1);
    for (int value = 0; value < 16; value++) {
      NIBBLES[Character.forDigit(value, 16)] = (byte) value;
    }
  }

  private StoreKeys() {}

  static byte[] pack(String key) {
    byte[] text = key.getBytes(UTF_8);
    byte[] packed = new byte[text.length];
    int length = 0;
    for (int next = 0; next < text.length; ) {
      if (text[next] == '0' && packAt(text, next, packed, length)) {
        next += 2 + DIGITS;
        length += 1 + DIGITS / 2;
      } else {
        packed[length++] = text[next++];
      }
    }
    return Arrays.copyOf(packed, length);
  }

  static String unpack(byte[] packed) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    for (int next = 0; next < packed.length; next++) {
      if (packed[next] == PACKED) {
        text.writeBytes(
            ("0x" + HexFormat.of().formatHex(packed, next + 1, next + 1 + DIGITS / 2))
                .getBytes(UTF_8));
        next += DIGITS / 2;
      } else {
        text.write(packed[next]);
      }
    }
    return text.toString(UTF_8);
  }

  private static boolean packAt(byte[] text, int from, byte[] packed, int to) {
    if (from + 2 + DIGITS > text.length || text[from + 1] != 'x') {
      return false;
    }
    int signs = 0;
    packed[to] = PACKED;
    for (int i = 0; i < DIGITS / 2; i++) {
      int value =
          NIBBLES[text[from + 2 + 2 * i] & 0xFF] << 4 | NIBBLES[text[from + 3 + 2 * i] & 0xFF];
      signs |= value;
      packed[to + 1 + i] = (byte) value;
    }
    return signs >= 0;
  }
}
