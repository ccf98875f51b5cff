package io.chaintally.topology;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The part of the first step's store that belongs to the family's decoder. */
record DecoderMemory(UndoableStore store) implements BlockDecoder.Memory {
  private static final String PREFIX = "d";

  @Override
  public byte @Nullable [] get(String key) {
    UndoableStore.Entry entry = store.get(PREFIX + key);
    return entry == null ? null : entry.value();
  }

  @Override
  public void put(String key, byte[] value) {
    store.put(PREFIX + key, store.get(PREFIX + key), value);
  }

  @Override
  public void delete(String key) {
    store.put(PREFIX + key, store.get(PREFIX + key), null);
  }

  @Override
  public void deposit(String key, byte[] value) {
    store.create(WriteBackStore.READ_ONCE + key, value);
  }

  @Override
  public byte @Nullable [] withdraw(String key) {
    String stored = WriteBackStore.READ_ONCE + key;
    UndoableStore.Entry entry = store.get(stored);
    if (entry == null) {
      return null;
    }
    store.put(stored, entry, null);
    return entry.value();
  }

  @Override
  public Map<String, byte[]> withPrefix(String prefix) {
    return store.withPrefix(PREFIX + prefix);
  }
}
