package io.chaintally.topology;

import com.google.common.primitives.Longs;

/** Counts the addresses ever seen on the chain as it now stands. */
record AddressCounter(UndoableStore store) {
  private static final String COUNT = "N";
  private static final String ADDRESS = "a";
  private static final byte[] SEEN = {};

  void see(Iterable<String> addresses) {
    long added = 0;
    for (String address : addresses) {
      String key = ADDRESS + address;
      if (store.get(key) == null) {
        store.put(key, null, SEEN);
        added++;
      }
    }
    if (added > 0) {
      store.put(COUNT, store.get(COUNT), Longs.toByteArray(count() + added));
    }
  }

  long count() {
    UndoableStore.Entry count = store.get(COUNT);
    return count == null ? 0 : Longs.fromByteArray(count.value());
  }
}
