package io.chaintally.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Set;

/** Counts the addresses ever seen on the chain as it now stands. */
final class AddressCounter {
  private static final String COUNT = "N";
  private static final String ADDRESS = "a";
  private static final byte[] SEEN = {};
  private static final int SLOTS = 1 << 20;

  private final UndoableStore store;

  /** Keyed in secret, so that nobody can make two addresses collide. */
  private final HashFunction fingerprints;

  /** Of addresses that are in the store. Nearly all in a block are, and this spares their reads. */
  private final long[] known = new long[SLOTS];

  AddressCounter(UndoableStore store) {
    this.store = store;
    SecureRandom random = new SecureRandom();
    fingerprints = Hashing.sipHash24(random.nextLong(), random.nextLong());
  }

  void see(Set<String> addresses) {
    long added = 0;
    for (String address : addresses) {
      long fingerprint = fingerprints.hashBytes(address.getBytes(UTF_8)).asLong();
      int slot = (int) fingerprint & (SLOTS - 1);
      if (known[slot] != fingerprint && store.get(ADDRESS + address) == null) {
        store.put(ADDRESS + address, null, SEEN);
        added++;
      }
      known[slot] = fingerprint;
    }
    if (added > 0) {
      store.put(COUNT, store.get(COUNT), Longs.toByteArray(count() + added));
    }
  }

  /** A revert may have taken addresses out of the store. */
  void forgetKnown() {
    Arrays.fill(known, 0);
  }

  long count() {
    UndoableStore.Entry count = store.get(COUNT);
    return count == null ? 0 : Longs.fromByteArray(count.value());
  }
}
