package io.chaintally.topology;

import java.util.function.BiConsumer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * A store behind a fixed table of recent values, written through. Streams' own record cache is a
 * sorted tree, which costs more than the RocksDB reads that it saves.
 */
final class RecentValues {
  private static final int SLOTS = 1 << 16;

  private final KeyValueStore<String, byte[]> store;
  private final int[] hashes = new int[SLOTS];
  private final @Nullable String[] keys = new String[SLOTS];
  private final byte[] @Nullable [] values = new byte[SLOTS][];

  RecentValues(KeyValueStore<String, byte[]> store) {
    this.store = store;
  }

  byte @Nullable [] get(String key) {
    int slot = slotOf(key);
    // The hash first, which spares a miss the fetch of a cold string.
    if (hashes[slot] != key.hashCode() || !key.equals(keys[slot])) {
      remember(key, store.get(key));
    }
    return values[slot];
  }

  /** Null deletes the key. */
  void put(String key, byte @Nullable [] value) {
    store.put(key, value);
    remember(key, value);
  }

  void scan(String prefix, BiConsumer<String, byte[]> action) {
    try (KeyValueIterator<String, byte[]> entries =
        store.prefixScan(prefix, new StringSerializer())) {
      entries.forEachRemaining(entry -> action.accept(entry.key, entry.value));
    }
  }

  private void remember(String key, byte @Nullable [] value) {
    int slot = slotOf(key);
    hashes[slot] = key.hashCode();
    keys[slot] = key;
    values[slot] = value;
  }

  private static int slotOf(String key) {
    int hash = key.hashCode();
    return (hash ^ (hash >>> 16)) & (SLOTS - 1);
  }
}
