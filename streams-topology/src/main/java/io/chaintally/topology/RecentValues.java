package io.chaintally.topology;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * Two stores behind tables of recent values, written through.
 *
 * <p>Streams' own record cache is a sorted tree, which for most keys costs more than it saves. It
 * is kept for the busy ones, whose many writes it turns into one for each commit.
 */
final class RecentValues {
  private static final int MAX_BUSY_KEYS = 10_000;

  private final KeyValueStore<byte[], byte[]> store;
  private final KeyValueStore<byte[], byte[]> busyStore;
  private final Map<String, byte[]> busy = new HashMap<>();

  /**
   * Keyed in secret, so that nobody can make two keys collide. Each instance has its own secret,
   * and so never sees what another left in the shared table.
   */
  private final HashFunction fingerprints;

  private final HashFunction places;

  // A key is read and then written, as a rule.
  private String lastKey = "";
  private byte[] packed = {};
  private long fingerprint;
  private int hash;

  RecentValues(KeyValueStore<byte[], byte[]> store, KeyValueStore<byte[], byte[]> busyStore) {
    this.store = store;
    this.busyStore = busyStore;
    SecureRandom random = new SecureRandom();
    fingerprints = Hashing.sipHash24(random.nextLong(), random.nextLong());
    places = Hashing.murmur3_32_fixed(random.nextInt());
  }

  @SuppressWarnings("ReferenceEquality") // ABSENT is a marker.
  byte @Nullable [] get(String key) {
    if (isBusy(key)) {
      byte[] value = busy.get(key);
      return value != null ? value : rememberBusy(key, busyStore.get(StoreKeys.pack(key)));
    }
    select(key);
    byte[] value = SmallValues.SHARED.get(hash, fingerprint);
    if (value == null) {
      value = store.get(packed);
      SmallValues.SHARED.put(hash, fingerprint, value);
    }
    return value == SmallValues.ABSENT ? null : value;
  }

  /** Null deletes the key. */
  void put(String key, byte @Nullable [] value) {
    if (isBusy(key)) {
      busyStore.put(StoreKeys.pack(key), rememberBusy(key, value));
    } else {
      select(key);
      store.put(packed, value);
      SmallValues.SHARED.put(hash, fingerprint, value);
    }
  }

  /** The prefix must not end inside an address. */
  void scan(String prefix, BiConsumer<String, byte[]> action) {
    try (KeyValueIterator<byte[], byte[]> entries =
        (isBusy(prefix) ? busyStore : store)
            .prefixScan(StoreKeys.pack(prefix), new ByteArraySerializer())) {
      entries.forEachRemaining(entry -> action.accept(StoreKeys.unpack(entry.key), entry.value));
    }
  }

  private void select(String key) {
    if (!key.equals(lastKey)) {
      lastKey = key;
      packed = StoreKeys.pack(key);
      fingerprint = fingerprints.hashBytes(packed).asLong();
      hash = places.hashBytes(packed).asInt();
    }
  }

  @CanIgnoreReturnValue
  private byte @Nullable [] rememberBusy(String key, byte @Nullable [] value) {
    if (busy.size() == MAX_BUSY_KEYS) {
      busy.clear();
    }
    busy.compute(key, (same, earlier) -> value);
    return value;
  }

  private static boolean isBusy(String key) {
    return Character.isUpperCase(key.charAt(0));
  }
}
