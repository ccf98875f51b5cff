package io.chaintally.schemas;

import java.nio.ByteBuffer;

/** Avro holds bytes in buffers; these read one without moving its position. */
public final class Buffers {
  private Buffers() {}

  public static byte[] toArray(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(buffer.position(), bytes);
    return bytes;
  }
}
