package io.chaintally.points.sql;

import static java.math.BigDecimal.ZERO;

import com.google.common.primitives.Shorts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/**
 * A decimal as bytes: its scale in two, then its unscaled value, both big-endian. Zero has none.
 * Long decimals are many times slower to write and read as text.
 */
public final class PackedDecimal {
  private PackedDecimal() {}

  static byte[] pack(BigDecimal value) {
    if (value.signum() == 0) {
      return new byte[0];
    }
    byte[] digits = value.unscaledValue().toByteArray();
    return ByteBuffer.allocate(Short.BYTES + digits.length)
        .putShort(Shorts.checkedCast(value.scale()))
        .put(digits)
        .array();
  }

  public static BigDecimal unpack(byte[] bytes) {
    return bytes.length == 0
        ? ZERO
        : new BigDecimal(
            new BigInteger(bytes, Short.BYTES, bytes.length - Short.BYTES),
            ByteBuffer.wrap(bytes).getShort());
  }
}
