package io.chaintally.topology;

import java.util.function.BiConsumer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * Two stores behind a fixed table of recent values, written through.
 *
 * <p>Streams' own record cache is a sorted tree, which for most keys costs more than it saves. It
 * is kept for the busy ones, whose many writes it turns into one for each commit.
 */
final class RecentValues {
  private static final int SLOTS = 1 << 15;

  private final KeyValueStore<String, byte[]> store;
  private final KeyValueStore<String, byte[]> busyStore;
  private final int[] hashes = new int[SLOTS];
  private final @Nullable String[] keys = new String[SLOTS];
  private final byte[] @Nullable [] values = new byte[SLOTS][];

  RecentValues(KeyValueStore<String, byte[]> store, KeyValueStore<String, byte[]> busyStore) {
    this.store = store;
    this.busyStore = busyStore;
  }

  byte @Nullable [] get(String key) {
    int slot = slotOf(key);
    // The hash first, which spares a miss the fetch of a cold string.
    if (hashes[slot] != key.hashCode() || !key.equals(keys[slot])) {
      remember(key, storeOf(key).get(key));
    }
    return values[slot];
  }

  /** Null deletes the key. */
  void put(String key, byte @Nullable [] value) {
    storeOf(key).put(key, value);
    remember(key, value);
  }

  void scan(String prefix, BiConsumer<String, byte[]> action) {
    try (KeyValueIterator<String, byte[]> entries =
        storeOf(prefix).prefixScan(prefix, new StringSerializer())) {
      entries.forEachRemaining(entry -> action.accept(entry.key, entry.value));
    }
  }

  private void remember(String key, byte @Nullable [] value) {
    int slot = slotOf(key);
    hashes[slot] = key.hashCode();
    keys[slot] = key;
    values[slot] = value;
  }

  private KeyValueStore<String, byte[]> storeOf(String key) {
    return Character.isUpperCase(key.charAt(0)) ? busyStore : store;
  }

  private static int slotOf(String key) {
    int hash = key.hashCode();
    return (hash ^ (hash >>> 16)) & (SLOTS - 1);
  }
}
