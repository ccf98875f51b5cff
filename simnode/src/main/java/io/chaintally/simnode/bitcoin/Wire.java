package io.chaintally.simnode.bitcoin;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** Bytes in the order of Bitcoin's protocol. */
final class Wire {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  static byte[] sha256(byte[] bytes) {
    return Hashing.sha256().hashBytes(bytes).asBytes();
  }

  static byte[] doubleHash(byte[] bytes) {
    return sha256(sha256(bytes));
  }

  /** A hash is shown backwards. */
  static String shown(byte[] hash) {
    byte[] copy = hash.clone();
    Bytes.reverse(copy);
    return HexFormat.of().formatHex(copy);
  }

  @CanIgnoreReturnValue
  Wire hash(String shown) {
    byte[] hash = HexFormat.of().parseHex(shown);
    Bytes.reverse(hash);
    return raw(hash);
  }

  @CanIgnoreReturnValue
  Wire number(long value, int bytes) {
    for (int i = 0; i < bytes; i++) {
      out.write((int) (value >>> (8 * i)));
    }
    return this;
  }

  @CanIgnoreReturnValue
  Wire count(int count) {
    return count < 0xfd
        ? number(count, 1)
        : count <= 0xffff ? number(0xfd, 1).number(count, 2) : number(0xfe, 1).number(count, 4);
  }

  @CanIgnoreReturnValue
  Wire counted(byte[] bytes) {
    return count(bytes.length).raw(bytes);
  }

  @CanIgnoreReturnValue
  Wire raw(byte[] bytes) {
    out.writeBytes(bytes);
    return this;
  }

  byte[] bytes() {
    return out.toByteArray();
  }
}
