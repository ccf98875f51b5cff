package io.chaintally.simnode.bitcoin;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What a server that indexes addresses finds in a chain, and how it can be made to fail. */
public final class Lookups {
  /** A transaction of a history, with its effect. */
  record Entry(Tx transaction, BitcoinBlock block, long funded, long spent) {}

  private final BitcoinChain chain;
  private final Set<String> failing = ConcurrentHashMap.newKeySet();
  private final AtomicInteger requests = new AtomicInteger();
  private final Map<Script, String> owners = new ConcurrentHashMap<>();
  private volatile boolean omitting;

  Lookups(BitcoinChain chain) {
    this.chain = chain;
  }

  /** From now on histories lack their oldest transaction, while their totals count it. */
  public void omitOldest() {
    omitting = true;
  }

  public void mend() {
    omitting = false;
    failing.clear();
  }

  /** Requests for this transaction get an error from now on. */
  public void fail(String transaction) {
    failing.add(transaction);
  }

  /** How many requests have asked about an address or a transaction. */
  public int requests() {
    return requests.get();
  }

  boolean fails(String transaction) {
    return failing.contains(transaction);
  }

  /** Newest first. */
  List<Entry> history(Predicate<Script> paid) {
    requests.incrementAndGet();
    return Lists.reverse(
        blocks()
            .flatMap(
                block ->
                    block.transactions().stream()
                        .filter(one -> touches(one.outputs(), paid) || touches(one.spent(), paid))
                        .map(
                            one ->
                                new Entry(
                                    one, block, sum(one.outputs(), paid), sum(one.spent(), paid))))
            .toList());
  }

  /** The entries that the server admits to. */
  List<Entry> listed(List<Entry> history) {
    return omitting && !history.isEmpty() ? history.subList(0, history.size() - 1) : history;
  }

  static long balance(List<Entry> history) {
    return history.stream().mapToLong(entry -> entry.funded() - entry.spent()).sum();
  }

  /** Empty for a transaction of an orphaned block too. */
  Optional<Entry> transaction(String id) {
    requests.incrementAndGet();
    return chain
        .transaction(id)
        .flatMap(
            one ->
                chain
                    .find(one.outputs().get(0).height())
                    .filter(
                        block ->
                            block.transactions().stream().anyMatch(other -> other.id().equals(id)))
                    .map(block -> new Entry(one, block, 0, 0)));
  }

  /** The scripts that pay an address. */
  Predicate<Script> named(String address, boolean withBareKeys) {
    return script ->
        address.equals(owners.computeIfAbsent(script, one -> String.valueOf(one.owner())))
            && (withBareKeys || script.kind() != Script.Kind.PUBKEY);
  }

  private Stream<BitcoinBlock> blocks() {
    return LongStream.rangeClosed(1, chain.height()).mapToObj(chain::at);
  }

  private static boolean touches(List<Output> outputs, Predicate<Script> paid) {
    return outputs.stream().anyMatch(output -> paid.test(output.script()));
  }

  private static long sum(List<Output> outputs, Predicate<Script> paid) {
    return outputs.stream()
        .filter(output -> paid.test(output.script()))
        .mapToLong(Output::amount)
        .sum();
  }
}
