package io.chaintally.topology;

import io.chaintally.avro.Frame;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One chain family's way to read a frame. The same frames must always give the same result. */
public interface BlockDecoder {
  /** What a decoder keeps between blocks. A reorganisation undoes what its blocks wrote. */
  interface Memory {
    byte @Nullable [] get(String key);

    void put(String key, byte[] value);

    void delete(String key);

    /**
     * Keeps a value that is read only once, which a store can do more cheaply. The key must have no
     * value, and is for {@link #withdraw} alone.
     */
    default void deposit(String key, byte[] value) {
      put(key, value);
    }

    /** Returns and deletes what {@link #deposit} has kept. */
    default byte @Nullable [] withdraw(String key) {
      byte[] value = get(key);
      delete(key);
      return value;
    }

    /** The entries whose keys start with a prefix, by the rest of their keys. */
    Map<String, byte[]> withPrefix(String prefix);
  }

  /** Called again whenever the store may have changed under a decoder, as after a failed commit. */
  interface Factory {
    BlockDecoder create(Memory memory);
  }

  void decode(Frame frame, DecodedBlock into);
}
