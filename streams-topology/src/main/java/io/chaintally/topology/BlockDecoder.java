package io.chaintally.topology;

import io.chaintally.avro.Frame;
import org.jspecify.annotations.Nullable;

/** One chain family's way to read a frame. The same frames must always give the same result. */
public interface BlockDecoder {
  /** What a decoder keeps between blocks. A reorganisation undoes what its blocks wrote. */
  interface Memory {
    byte @Nullable [] get(String key);

    void put(String key, byte[] value);
  }

  void decode(Frame frame, Memory memory, DecodedBlock into);
}
