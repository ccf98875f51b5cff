package io.chaintally.topology.hathor;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Where the node's chain stands, which decides what is locked.
 *
 * @param bestHeight of the highest block that counts
 * @param time the latest timestamp of any vertex so far. It never falls, though vertices come late
 */
record Present(long bestHeight, long time) {
  static Present decode(byte @Nullable [] stored) {
    if (stored == null) {
      return new Present(-1, 0);
    }
    ByteBuffer bytes = ByteBuffer.wrap(stored);
    return new Present(bytes.getLong(), bytes.getLong());
  }

  byte[] encode() {
    return ByteBuffer.allocate(2 * Long.BYTES).putLong(bestHeight).putLong(time).array();
  }

  Present seeing(long timestamp) {
    return new Present(bestHeight, Math.max(time, timestamp));
  }

  Present withBest(long height) {
    return new Present(height, time);
  }
}
