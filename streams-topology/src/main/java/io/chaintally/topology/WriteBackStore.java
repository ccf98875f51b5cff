package io.chaintally.topology;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.ProcessorRecordContext;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.internals.AbstractStoreBuilder;
import org.apache.kafka.streams.state.internals.WrappedStateStore;
import org.jspecify.annotations.Nullable;

/**
 * A store that holds its writes until Streams is about to commit, and then passes on the last of
 * each key, in key order. RocksDB takes sorted keys several times faster.
 *
 * <p>It stands where Streams' own record cache would, whose sorted tree costs more than it saves.
 * The classes that this takes are no public API: keep them here.
 */
final class WriteBackStore extends WrappedStateStore<KeyValueStore<Bytes, byte[]>, Bytes, byte[]> {
  /** Keys that start so would only crowd others out of the caches. */
  static final char READ_ONCE = 'o';

  private static final int MAX_LARGE_VALUES = 10_000;

  /** About what a slot takes on the heap, with its key. */
  private static final int SLOT_BYTES = 256;

  private static final class Slot {
    final byte[] key;
    final long fingerprint;
    final int place;
    final boolean isCached;
    byte @Nullable [] value;
    boolean isRead;
    boolean isWritten;

    /** Whether the store below is known to lack it, so that it need not be deleted there. */
    boolean isNew;

    Slot(byte[] key, long fingerprint, int place, boolean isCached) {
      this.isCached = isCached;
      this.key = key;
      this.fingerprint = fingerprint;
      this.place = place;
    }
  }

  /** The keys that were used since the last commit, and values too large for the shared table. */
  private final Map<String, Slot> slots = new HashMap<>();

  private final List<Slot> written = new ArrayList<>();
  private long heldBytes;

  /**
   * Keyed in secret, so that nobody can make two keys collide. Each opening has its own secret, and
   * so never sees what another left in the shared table.
   */
  private HashFunction fingerprints = Hashing.sipHash24();

  private HashFunction places = Hashing.murmur3_32_fixed();

  @SuppressWarnings("NullAway.Init")
  private InternalProcessorContext<?, ?> context;

  private @Nullable ProcessorRecordContext lastWriter;

  private WriteBackStore(String name) {
    super(
        Stores.keyValueStoreBuilder(new LocalStore(name), Serdes.Bytes(), Serdes.ByteArray())
            .build());
  }

  static StoreBuilder<WriteBackStore> builder(String name) {
    return new AbstractStoreBuilder<Bytes, byte[], WriteBackStore>(
        name, Serdes.Bytes(), Serdes.ByteArray(), Time.SYSTEM) {
      @Override
      public WriteBackStore build() {
        return new WriteBackStore(name());
      }
    };
  }

  @Override
  public void init(StateStoreContext newContext, StateStore root) {
    context = (InternalProcessorContext<?, ?>) newContext;
    clearCache();
    super.init(newContext, root);
  }

  @SuppressWarnings("ReferenceEquality") // ABSENT is a marker.
  byte @Nullable [] get(String key) {
    Slot slot = slot(key);
    if (!slot.isRead) {
      byte[] value = slot.isCached ? SmallValues.SHARED.get(slot.place, slot.fingerprint) : null;
      if (value == null) {
        value = wrapped().get(Bytes.wrap(slot.key));
        cache(slot, value);
      }
      hold(slot, value == SmallValues.ABSENT ? null : value);
      slot.isNew = slot.value == null;
    }
    return slot.value;
  }

  /** Spares a read of a key that is known to have no value. */
  void takeAsAbsent(String key) {
    Slot slot = slot(key);
    if (!slot.isRead) {
      hold(slot, null);
      slot.isNew = true;
    }
  }

  /** Null deletes the key. */
  void put(String key, byte @Nullable [] value) {
    Slot slot = slot(key);
    hold(slot, value);
    cache(slot, value);
    if (!slot.isWritten) {
      slot.isWritten = true;
      written.add(slot);
    }
    lastWriter = context.recordContext();
  }

  /** The prefix must not end inside an address. */
  void scan(String prefix, BiConsumer<String, byte[]> action) {
    flushCache();
    try (KeyValueIterator<Bytes, byte[]> entries =
        wrapped().prefixScan(StoreKeys.pack(prefix), new ByteArraySerializer())) {
      entries.forEachRemaining(
          entry -> action.accept(StoreKeys.unpack(entry.key.get()), entry.value));
    }
  }

  /** Streams calls this inside the transaction that it is about to commit. */
  @Override
  public void flushCache() {
    for (Slot slot : written) {
      slot.isWritten = !slot.isNew || slot.value != null;
      slot.isNew = slot.value == null;
    }
    written.removeIf(slot -> !slot.isWritten);
    written.sort((one, other) -> Arrays.compareUnsigned(one.key, other.key));
    // The changelog takes its timestamps from there.
    ProcessorRecordContext current = context.recordContext();
    context.setRecordContext(lastWriter);
    try {
      for (Slot slot : written) {
        wrapped().put(Bytes.wrap(slot.key), slot.value);
        slot.isWritten = false;
      }
    } finally {
      context.setRecordContext(current);
    }
    written.clear();
    slots.values().removeIf(slot -> !slot.isCached || SmallValues.fits(slot.value));
    if (slots.size() > MAX_LARGE_VALUES) {
      slots.clear();
    }
    heldBytes = 0;
  }

  /** Forgets everything, also what a transaction that was given up has written. */
  @Override
  public void clearCache() {
    slots.clear();
    written.clear();
    heldBytes = 0;
    SecureRandom random = new SecureRandom();
    fingerprints = Hashing.sipHash24(random.nextLong(), random.nextLong());
    places = Hashing.murmur3_32_fixed(random.nextInt());
  }

  @Override
  public void commit(Map<TopicPartition, Long> changelogOffsets) {
    checkState(written.isEmpty(), "Kafka Streams commits %s without its last writes", name());
    super.commit(changelogOffsets);
  }

  /** Streams commits early when this grows large. */
  @Override
  public long approximateNumUncommittedBytes() {
    return heldBytes + super.approximateNumUncommittedBytes();
  }

  private Slot slot(String key) {
    return slots.computeIfAbsent(key, this::newSlot);
  }

  private Slot newSlot(String key) {
    heldBytes += SLOT_BYTES;
    byte[] packed = StoreKeys.pack(key);
    return key.charAt(0) == READ_ONCE
        ? new Slot(packed, 0, 0, false)
        : new Slot(
            packed,
            fingerprints.hashBytes(packed).asLong(),
            places.hashBytes(packed).asInt(),
            true);
  }

  private static void cache(Slot slot, byte @Nullable [] value) {
    if (slot.isCached) {
      SmallValues.SHARED.put(slot.place, slot.fingerprint, value);
    }
  }

  private void hold(Slot slot, byte @Nullable [] value) {
    heldBytes += (value == null ? 0 : value.length) - (slot.value == null ? 0 : slot.value.length);
    slot.value = value;
    slot.isRead = true;
  }
}
