package io.chaintally.topology.hathor;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.TreeMultimap;
import io.chaintally.avro.HathorInput;
import io.chaintally.avro.HathorOutput;
import io.chaintally.avro.HathorVertex;
import io.chaintally.schemas.Amounts;
import io.chaintally.topology.BlockDecoder;
import io.chaintally.topology.DecodedBlock;
import io.chaintally.topology.LockedTotals;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * The rewards and timelocked outputs that are locked, or may be again. No event tells of either.
 */
final class Locks {
  /** By vertex and number, a {@link Lock}. */
  private static final String LOCK = "l";

  /** A heavier but shorter chain lowers the best height, which locks rewards again. */
  private static final int DEEPEST_FALL = 1_000;

  private final BlockDecoder.Memory memory;

  private final Map<String, Lock> locks = new HashMap<>();
  private final TreeMultimap<Long, String> byHeight = TreeMultimap.create();
  private final TreeMultimap<Long, String> byTime = TreeMultimap.create();
  private final LockedTotals totals = new LockedTotals();

  /** What the totals are true of. */
  private Present present;

  Locks(BlockDecoder.Memory memory, Present present) {
    this.memory = memory;

    this.present = present;
    memory.withPrefix(LOCK).forEach((output, stored) -> enter(output, Lock.decode(stored)));
    totals.markAsListed();
  }

  /** For a vertex that starts to count. */
  void add(HathorVertex vertex, int rewardLock) {
    vertex.getInputs().forEach(input -> setSpent(input, true));
    long freeAt = vertex.getHeight() == null ? -1 : vertex.getHeight() + rewardLock;
    for (HathorOutput output : vertex.getOutputs()) {
      long timelock = requireNonNullElse(output.getTimelock(), -1L);
      String address = output.getAddress();
      if (address != null && (freeAt >= 0 || timelock >= present.time())) {
        BigInteger amount = Amounts.unsigned(output.getAmount());
        put(
            name(vertex.getHash(), output),
            new Lock(output.getToken(), address, amount, freeAt, timelock, false));
      }
    }
  }

  /** For a vertex that stops counting. */
  void remove(HathorVertex vertex) {
    vertex.getInputs().forEach(input -> setSpent(input, false));
    vertex.getOutputs().forEach(output -> delete(name(vertex.getHash(), output)));
  }

  /** Ends a step, and lists the locked amounts that it changed. */
  void advance(Present next, DecodedBlock into) {
    long lower = Math.min(present.bestHeight(), next.bestHeight());
    long higher = Math.max(present.bestHeight(), next.bestHeight());
    Set<String> due = new LinkedHashSet<>();
    byHeight.asMap().subMap(lower, false, higher, true).values().forEach(due::addAll);
    byTime.asMap().subMap(present.time(), next.time()).values().forEach(due::addAll);
    // Those that have just grown too old to be locked again.
    byHeight
        .asMap()
        .subMap(lower - DEEPEST_FALL, false, higher - DEEPEST_FALL, true)
        .values()
        .forEach(due::addAll);
    due.forEach(output -> count(requireNonNull(locks.get(output)), -1));
    present = next;
    for (String output : due) {
      Lock lock = requireNonNull(locks.get(output));
      count(lock, 1);
      if (next.time() > lock.timelock()
          && (lock.freeAt() < 0 || lock.freeAt() <= next.bestHeight() - DEEPEST_FALL)) {
        delete(output);
      }
    }
    totals.list(into);
  }

  private void setSpent(HathorInput input, boolean isSpent) {
    String output = name(input.getSource(), input.getSpent());
    Lock lock = locks.get(output);
    if (lock != null) {
      count(lock, -1);
      put(output, lock.spent(isSpent));
    }
  }

  private void put(String output, Lock lock) {
    memory.put(LOCK + output, lock.encode());
    enter(output, lock);
  }

  private void enter(String output, Lock lock) {
    locks.put(output, lock);
    if (lock.freeAt() >= 0) {
      byHeight.put(lock.freeAt(), output);
    }
    if (lock.timelock() >= 0) {
      byTime.put(lock.timelock(), output);
    }
    count(lock, 1);
  }

  private void delete(String output) {
    Lock lock = locks.remove(output);
    if (lock != null) {
      memory.delete(LOCK + output);
      byHeight.remove(lock.freeAt(), output);
      byTime.remove(lock.timelock(), output);
      count(lock, -1);
    }
  }

  private void count(Lock lock, int sign) {
    if (lock.holds(present)) {
      totals.add(lock.token(), lock.address(), sign > 0 ? lock.amount() : lock.amount().negate());
    }
  }

  private static String name(String vertex, HathorOutput output) {
    return vertex + ":" + output.getIndex();
  }
}
