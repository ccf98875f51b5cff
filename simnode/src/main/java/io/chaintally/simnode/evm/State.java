package io.chaintally.simnode.evm;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableMap;
import java.math.BigInteger;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The state at the head, which notes its changes so that a block can be undone. */
final class State {
  record Change(BigInteger before, BigInteger after) {}

  private final Map<Slot, BigInteger> values = new HashMap<>();
  private final Map<Slot, Change> journal = new HashMap<>();

  BigInteger get(Slot slot) {
    return values.getOrDefault(slot, BigInteger.ZERO);
  }

  void set(Slot slot, BigInteger value) {
    checkState(value.signum() >= 0, "%s would become negative", slot);
    Change earlier = journal.get(slot);
    journal.put(slot, new Change(earlier == null ? get(slot) : earlier.before(), value));
    store(slot, value);
  }

  void add(Slot slot, BigInteger delta) {
    set(slot, get(slot).add(delta));
  }

  /** The changes since the last call. */
  Map<Slot, Change> takeChanges() {
    Map<Slot, Change> changes = ImmutableMap.copyOf(journal);
    journal.clear();
    return changes;
  }

  void undo(Map<Slot, Change> changes) {
    changes.forEach((slot, change) -> store(slot, change.before()));
  }

  void redo(Map<Slot, Change> changes) {
    changes.forEach((slot, change) -> store(slot, change.after()));
  }

  Map<Slot, BigInteger> values() {
    return Collections.unmodifiableMap(values);
  }

  State copy() {
    State copy = new State();
    copy.values.putAll(values);
    return copy;
  }

  /** Token id to address to balance, in order, without zeros. */
  Map<String, Map<String, BigInteger>> balances() {
    Map<String, Map<String, BigInteger>> balances = new TreeMap<>();
    values.forEach(
        (slot, value) -> {
          if (slot.kind() == Slot.Kind.BALANCE) {
            balances
                .computeIfAbsent(slot.subject(), token -> new TreeMap<>())
                .put(slot.key(), value);
          }
        });
    return balances;
  }

  private void store(Slot slot, BigInteger value) {
    if (value.signum() == 0) {
      values.remove(slot);
    } else {
      values.put(slot, value);
    }
  }
}
