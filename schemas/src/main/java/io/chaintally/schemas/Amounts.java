package io.chaintally.schemas;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Exact amounts, and their forms as bytes. */
public final class Amounts {
  private Amounts() {}

  /** Whether a balance can have this value: 0 to 2^256-1. */
  public static boolean inRange(BigInteger amount) {
    return amount.signum() >= 0 && amount.bitLength() <= 256;
  }

  public static ByteBuffer toBytes(BigInteger amount) {
    return ByteBuffer.wrap(amount.toByteArray());
  }

  public static BigInteger signed(ByteBuffer bytes) {
    return new BigInteger(Buffers.toArray(bytes));
  }

  public static BigInteger unsigned(ByteBuffer bytes) {
    return new BigInteger(1, Buffers.toArray(bytes));
  }

  public static @Nullable String toText(@Nullable BigInteger amount) {
    if (amount == null) {
      return null;
    }
    // Several times faster than BigInteger's own conversion, and most amounts fit.
    return amount.bitLength() < Long.SIZE ? Long.toString(amount.longValue()) : amount.toString();
  }
}
