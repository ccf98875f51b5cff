package io.chaintally.simnode.evm;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The blocks of the canonical chain and of its orphaned forks, and the state after any of them. */
final class History {
  private final State headState;
  private final int kept;
  private final TreeMap<Long, Block> canonical = new TreeMap<>();
  private final Map<String, Block> byHash = new HashMap<>();
  private final ListMultimap<Long, String> hashesByHeight = ArrayListMultimap.create();

  /**
   * The heights between which each slot has ever changed, so that a read need not walk the chain.
   */
  private final Map<Slot, Range<Long>> changedWithin = new HashMap<>();

  private long oldestHeight = 1;
  private long peakHeight;

  History(State headState, int kept) {
    this.headState = headState;
    this.kept = kept;
  }

  void append(Block block) {
    canonical.put(block.height(), block);
    byHash.put(block.hash(), block);
    hashesByHeight.put(block.height(), block.hash());
    peakHeight = Math.max(peakHeight, block.height());
    Range<Long> here = Range.singleton(block.height());
    block.changes().keySet().forEach(slot -> changedWithin.merge(slot, here, Range::span));
    for (; oldestHeight <= block.height() - kept; oldestHeight++) {
      canonical.remove(oldestHeight);
      hashesByHeight.removeAll(oldestHeight).forEach(byHash::remove);
    }
  }

  void orphan(int depth) {
    long ancestor = head().height() - depth;
    checkArgument(depth >= 0 && hasStateAt(ancestor), "Cannot take back %s blocks", depth);
    while (head().height() > ancestor) {
      headState.undo(canonical.pollLastEntry().getValue().changes());
    }
  }

  Block head() {
    return canonical.lastEntry().getValue();
  }

  long peakHeight() {
    return peakHeight;
  }

  Optional<Block> at(long height) {
    return Optional.ofNullable(canonical.get(height));
  }

  Optional<Block> at(String hash) {
    return Optional.ofNullable(byHash.get(hash));
  }

  List<Block> range(long first, long last) {
    return List.copyOf(canonical.subMap(first, true, last, true).values());
  }

  List<String> hashesAt(long height) {
    return List.copyOf(hashesByHeight.get(height));
  }

  boolean forgot(long height) {
    return height > 0 && height < oldestHeight;
  }

  boolean hasStateAt(long height) {
    return height >= oldestHeight || (height == 0 && oldestHeight == 1);
  }

  BigInteger read(Block block, Slot slot) {
    List<Block> fork = forkOf(block);
    for (Block orphan : fork) {
      State.Change change = orphan.changes().get(slot);
      if (change != null) {
        return change.after();
      }
    }
    long ancestor = block.height() - fork.size();
    Range<Long> changed = changedWithin.getOrDefault(slot, Range.singleton(0L));
    for (Block later : canonicalAbove(Math.max(ancestor, changed.lowerEndpoint() - 1))) {
      if (later.height() > changed.upperEndpoint()) {
        break;
      }
      State.Change change = later.changes().get(slot);
      if (change != null) {
        return change.before();
      }
    }
    return headState.get(slot);
  }

  State stateAfter(Block block) {
    List<Block> fork = forkOf(block);
    State state = headState.copy();
    Lists.reverse(List.copyOf(canonicalAbove(block.height() - fork.size())))
        .forEach(later -> state.undo(later.changes()));
    Lists.reverse(fork).forEach(orphan -> state.redo(orphan.changes()));
    return state;
  }

  private Collection<Block> canonicalAbove(long height) {
    checkState(hasStateAt(height), "The state at height %s is forgotten", height);
    return canonical.tailMap(height, false).values();
  }

  /** The block and its ancestors, newest first, for as long as they are orphans. */
  private List<Block> forkOf(Block block) {
    List<Block> fork = new ArrayList<>();
    for (Block next = block; !isCanonical(next); next = at(next.parentHash()).orElseThrow()) {
      fork.add(next);
    }
    return fork;
  }

  private boolean isCanonical(Block block) {
    return at(block.height()).filter(other -> other.hash().equals(block.hash())).isPresent();
  }
}
