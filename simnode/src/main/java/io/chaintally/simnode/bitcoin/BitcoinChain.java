package io.chaintally.simnode.bitcoin;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.TreeMultiset;
import io.chaintally.simnode.Dice;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A seeded chain that can fork, and the truth about it. It starts with block 0. */
public final class BitcoinChain {
  private final BitcoinConfig config;
  private final Dice dice;
  private final Spenders spenders;
  private final List<BitcoinBlock> blocks = new ArrayList<>();

  /** Orphans too, which a node keeps. */
  private final Map<String, BitcoinBlock> byHash = new HashMap<>();

  private final Map<String, Tx> byId = new HashMap<>();

  public BitcoinChain(BitcoinConfig config) {
    this.config = config;
    dice = new Dice(config.seed());
    spenders = new Spenders(config, dice);
    add(config.genesisTime());
  }

  public void mine(int count) {
    reorganise(0, count);
  }

  /** Replaces the top blocks at once. Times keep their pace, and now and then step back. */
  public synchronized void reorganise(int depth, int count) {
    drop(depth);
    for (int i = 0; i < count; i++) {
      long early = dice.chance(0.1) ? 900 : dice.below(300);
      add(
          config
              .genesisTime()
              .plus(BitcoinConfig.BLOCK_TIME.multipliedBy(blocks.size() + 1L))
              .minusSeconds(early + 300));
    }
  }

  /** The same, with new blocks of this time. */
  public synchronized void reorganise(int depth, int count, Instant time) {
    drop(depth);
    for (int i = 0; i < count; i++) {
      add(time);
    }
  }

  public synchronized long height() {
    return blocks.size() - 1L;
  }

  public synchronized BitcoinBlock head() {
    return at(height());
  }

  public synchronized BitcoinBlock at(long height) {
    return blocks.get(Math.toIntExact(height));
  }

  /** What is unspent after a block, found by going through the chain again. */
  public synchronized Set<Output> unspent(long height) {
    Set<Output> unspent = new HashSet<>();
    for (BitcoinBlock block : blocks.subList(0, Math.toIntExact(height + 1))) {
      for (Tx transaction : block.transactions()) {
        transaction
            .spent()
            .forEach(output -> checkState(unspent.remove(output), "%s is spent twice", output));
        transaction.outputs().stream().filter(Output::isSpendable).forEach(unspent::add);
      }
    }
    return unspent;
  }

  /** The balances above zero after a block, by owner. */
  public Map<String, Long> balances(long height) {
    return unspent(height).stream()
        .filter(output -> output.amount() > 0)
        .collect(
            Collectors.toMap(
                output -> requireNonNull(output.script().owner()),
                Output::amount,
                Long::sum,
                TreeMap::new));
  }

  /** The owners of one kind of script that were paid most often. */
  public synchronized List<String> busiest(Script.Kind kind, int count) {
    Multiset<String> paid = TreeMultiset.create();
    blocks.stream()
        .skip(1)
        .flatMap(block -> block.transactions().stream())
        .flatMap(transaction -> transaction.outputs().stream())
        .filter(output -> output.script().kind() == kind)
        .forEach(output -> paid.add(requireNonNull(output.script().owner())));
    return Multisets.copyHighestCountFirst(paid).elementSet().stream().limit(count).toList();
  }

  synchronized Optional<BitcoinBlock> find(long height) {
    return height >= 0 && height <= height() ? Optional.of(at(height)) : Optional.empty();
  }

  synchronized Optional<BitcoinBlock> find(String hash) {
    return Optional.ofNullable(byHash.get(hash));
  }

  synchronized Optional<Tx> transaction(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  /** -1 for an orphan. */
  synchronized long confirmations(BitcoinBlock block) {
    return find(block.height()).filter(own -> own.hash().equals(block.hash())).isPresent()
        ? height() - block.height() + 1
        : -1;
  }

  private void drop(int depth) {
    for (int i = 0; i < depth; i++) {
      spenders.undo(blocks.remove(blocks.size() - 1));
    }
  }

  private void add(Instant time) {
    int height = blocks.size();
    BitcoinBlock block =
        BitcoinBlock.of(
            height, height == 0 ? Tx.NO_HASH : head().hash(), time, spenders.block(height));
    blocks.add(block);
    byHash.put(block.hash(), block);
    block.transactions().forEach(each -> byId.put(each.id(), each));
  }
}
