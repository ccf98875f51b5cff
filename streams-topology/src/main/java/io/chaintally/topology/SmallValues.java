package io.chaintally.topology;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Short values by fingerprint, in one flat array that the collector never has to walk. One table
 * serves every store of the process, so its size does not depend on their number.
 */
final class SmallValues {
  /** What {@link #get} gives for a key that is known not to be stored. */
  static final byte[] ABSENT = {};

  static final SmallValues SHARED = new SmallValues(1 << 19);

  private static final int WAYS = 4;
  private static final int SLOT_BYTES = 48;
  private static final int MAX_VALUE_BYTES = SLOT_BYTES - Long.BYTES - 1;
  private static final int SET_BYTES = WAYS * SLOT_BYTES;

  // A slot is a fingerprint, one of these or else the value's length, and the value.
  private static final byte EMPTY = 0;
  private static final byte NOT_STORED = -1;

  private final byte[] bytes;
  private final ByteBuffer slots;
  private final int sets;
  private int nextVictim;

  /**
   * @param sets a power of two
   */
  SmallValues(int sets) {
    this.sets = sets;
    bytes = new byte[sets * SET_BYTES];
    slots = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }

  static boolean fits(byte @Nullable [] value) {
    return value == null || (value.length > 0 && value.length <= MAX_VALUE_BYTES);
  }

  /**
   * Null if the store has to be asked.
   *
   * @param hash chooses the place, and must not follow from the fingerprint
   */
  synchronized byte @Nullable [] get(int hash, long fingerprint) {
    int slot = find(hash, fingerprint);
    if (slot < 0) {
      return null;
    }
    int start = slot + Long.BYTES + 1;
    return bytes[start - 1] == NOT_STORED
        ? ABSENT
        : Arrays.copyOfRange(bytes, start, start + bytes[start - 1]);
  }

  /**
   * @param value null for a key that is not stored
   */
  synchronized void put(int hash, long fingerprint, byte @Nullable [] value) {
    int slot = find(hash, fingerprint);
    if (!fits(value)) {
      if (slot >= 0) {
        bytes[slot + Long.BYTES] = EMPTY;
      }
      return;
    }
    slot = slot >= 0 ? slot : makeRoom(hash);
    slots.putLong(slot, fingerprint);
    bytes[slot + Long.BYTES] = value == null ? NOT_STORED : (byte) value.length;
    if (value != null) {
      System.arraycopy(value, 0, bytes, slot + Long.BYTES + 1, value.length);
    }
  }

  private int find(int hash, long fingerprint) {
    int first = setOf(hash);
    for (int slot = first; slot < first + SET_BYTES; slot += SLOT_BYTES) {
      if (slots.getLong(slot) == fingerprint && bytes[slot + Long.BYTES] != EMPTY) {
        return slot;
      }
    }
    return -1;
  }

  private int makeRoom(int hash) {
    int first = setOf(hash);
    for (int slot = first; slot < first + SET_BYTES; slot += SLOT_BYTES) {
      if (bytes[slot + Long.BYTES] == EMPTY) {
        return slot;
      }
    }
    return first + (nextVictim++ & (WAYS - 1)) * SLOT_BYTES;
  }

  private int setOf(int hash) {
    return (hash & (sets - 1)) * SET_BYTES;
  }
}
