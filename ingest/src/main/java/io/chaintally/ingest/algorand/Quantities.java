package io.chaintally.ingest.algorand;

import com.google.common.primitives.Longs;
import io.chaintally.avro.AlgorandAccount;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Algorand's numbers are unsigned and use all 64 bits. These are their forms in a frame. */
final class Quantities {
  private static final long MAX_SAFE = (1L << 53) - 1;

  private Quantities() {}

  static ByteBuffer bytes(long unsigned) {
    int zeros = Long.numberOfLeadingZeros(unsigned) / Byte.SIZE;
    return ByteBuffer.wrap(Arrays.copyOfRange(Longs.toByteArray(unsigned), zeros, Long.BYTES));
  }

  static long capped(long unsigned) {
    return unsigned < 0 ? MAX_SAFE : Math.min(unsigned, MAX_SAFE);
  }

  static AlgorandAccount account(
      ByteBuffer address,
      long status,
      long microAlgos,
      long rewardsBase,
      long voteFirst,
      long voteLast) {
    return new AlgorandAccount(
        address, (int) status, bytes(microAlgos), rewardsBase, capped(voteFirst), capped(voteLast));
  }
}
