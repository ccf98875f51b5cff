package io.chaintally.chains.evm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Bytes as lower-case hex with a leading 0x. */
public final class Hex {
  private static final byte[] DIGITS = "0123456789abcdef".getBytes(ISO_8859_1);

  private Hex() {}

  public static String of(ByteBuffer bytes) {
    return of(bytes, 0, bytes.remaining());
  }

  /** Runs thousands of times a block, where the JDK's HexFormat is three times slower. */
  public static String of(ByteBuffer bytes, int offset, int length) {
    byte[] text = new byte[2 + 2 * length];
    text[0] = '0';
    text[1] = 'x';
    int start = bytes.position() + offset;
    for (int i = 0; i < length; i++) {
      byte value = bytes.get(start + i);
      text[2 + 2 * i] = DIGITS[(value >> 4) & 15];
      text[3 + 2 * i] = DIGITS[value & 15];
    }
    return new String(text, ISO_8859_1);
  }

  public static @Nullable String ofNullable(@Nullable ByteBuffer bytes) {
    return bytes == null ? null : of(bytes);
  }

  public static ByteBuffer parse(String text) {
    return ByteBuffer.wrap(HexFormat.of().parseHex(text, 2, text.length()));
  }
}
