package io.chaintally.wallet.ledger;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.chaintally.chains.ChainFormat;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.wallet.book.Shelf;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The chain after one block. What a method leaves out of its answer is among the findings. */
public final class ChainView {
  private final Source source;
  private final Shelf cache;
  private final Tip tip;
  private final Priority priority;
  private final Findings findings;
  private final Errands errands;

  ChainView(
      Source source, Shelf cache, Tip tip, Priority priority, Findings findings, Errands errands) {
    this.source = source;
    this.cache = cache;
    this.tip = tip;
    this.priority = priority;
    this.findings = findings;
    this.errands = errands;
  }

  public Block block() {
    return tip.block();
  }

  public Findings findings() {
    return findings;
  }

  /** Where a history cannot be brought up to date, it is the older one from the cache. */
  public Map<String, List<Posting>> histories(Collection<String> addresses) {
    tip.head().historyLimits().forEach(findings::limit);
    Map<String, Cached.OfHistory> found = new TreeMap<>();
    for (String address : addresses) {
      cache
          .get(Cached.HISTORY, address)
          .filter(entry -> entry.era().equals(tip.era()))
          .ifPresent(entry -> found.put(address, entry));
    }
    List<String> wanted = addresses.stream().filter(one -> !isFresh(found.get(one))).toList();
    found.putAll(errands.run("the history of", wanted, one -> fetchHistory(one, found.get(one))));
    Map<String, List<Posting>> histories = new TreeMap<>();
    found.forEach(
        (address, entry) -> {
          if (!isFresh(entry)) {
            findings.gap("%s is shown as of block %d".formatted(address, entry.height()));
          }
          History history = entry.history().upTo(block().height());
          if (!history.unknown().isEmpty()) {
            findings.limit(
                "In block %d, a balance of %s changed by an amount that the index does not know."
                    .formatted(Collections.max(history.unknown()), address));
          }
          histories.put(address, history.postings());
        });
    return histories;
  }

  public Map<String, List<Holding>> holdings(Collection<String> addresses) {
    tip.head().balanceLimits().forEach(findings::limit);
    Map<String, List<Holding>> found = new TreeMap<>();
    Asset coin = source.onlyAsset().orElse(null);
    if (coin != null) {
      histories(addresses)
          .forEach(
              (address, postings) -> {
                BigInteger sum =
                    postings.stream().map(Posting::amount).reduce(BigInteger.ZERO, BigInteger::add);
                found.put(address, List.of(new Holding(coin, sum, false, null)));
              });
      return found;
    }
    return statedHoldings(addresses);
  }

  /** Of the tokens that the addresses have moved, those whose transfers do not tell all. */
  public Set<String> unreliable(Collection<String> addresses, Set<String> moved) {
    Set<String> tokens = Sets.difference(moved, Set.of(ChainFormat.NATIVE));
    if (tokens.isEmpty()) {
      return Set.of();
    }
    Map<String, Boolean> doubts = new HashMap<>();
    // One list of balances answers for all that are still held.
    statedHoldings(addresses).values().stream()
        .flatMap(List::stream)
        .forEach(holding -> doubts.put(holding.asset().id(), holding.unreliable()));
    for (String token : tokens) {
      cache
          .get(Cached.TOKEN, token)
          .filter(entry -> entry.stamp().equals(tip.stamp()))
          .ifPresent(entry -> doubts.put(token, entry.unreliable()));
    }
    Map<String, Boolean> asked =
        errands.run(
            "the coverage of",
            List.copyOf(Sets.difference(tokens, doubts.keySet())),
            source::isUnreliable);
    cache.put(
        Cached.TOKEN, Maps.transformValues(asked, doubt -> new Cached.OfToken(tip.stamp(), doubt)));
    doubts.putAll(asked);
    return Maps.filterValues(doubts, doubt -> doubt).keySet();
  }

  /** As sentences, what the source leaves out of a single transaction. */
  public List<String> transactionLimits() {
    return tip.head().transactionLimits();
  }

  private Map<String, List<Holding>> statedHoldings(Collection<String> addresses) {
    Map<String, List<Holding>> found = new TreeMap<>();
    for (String address : addresses) {
      cache
          .get(Cached.HOLDINGS, address)
          .filter(entry -> entry.stamp().equals(tip.stamp()))
          .ifPresent(entry -> found.put(address, entry.holdings()));
    }
    List<String> wanted = addresses.stream().filter(one -> !found.containsKey(one)).toList();
    found.putAll(errands.run("the balances of", wanted, this::fetchHoldings));
    return found;
  }

  /** Those that histories name, given with their heights. */
  public Map<String, Transaction> listed(Map<String, Long> heights) {
    return transactions(
        heights.keySet(),
        heights,
        hash ->
            Optional.of(
                fetchTransaction(hash, heights.get(hash))
                    .orElseThrow(() -> new NodeException("the source does not know it"))));
  }

  /** One that the source does not know is left out, and is no gap. */
  public Map<String, Transaction> named(Collection<String> hashes) {
    return transactions(hashes, Map.of(), hash -> fetchTransaction(hash, null));
  }

  private Map<String, Transaction> transactions(
      Collection<String> hashes,
      Map<String, Long> heights,
      Function<String, Optional<Transaction>> fetch) {
    Map<String, Transaction> found = new HashMap<>();
    // Where a chain can void a transaction, only a history tells whether an old one still counts.
    boolean lasting = !heights.isEmpty() || source.onlyAsset().isPresent();
    for (String hash : hashes) {
      cache
          .get(Cached.TRANSACTION, hash)
          .filter(
              entry ->
                  entry.stamp().equals(tip.stamp()) || (lasting && tip.era().equals(entry.era())))
          .map(Cached.OfTransaction::transaction)
          .filter(one -> !heights.containsKey(hash) || heights.get(hash).equals(one.height()))
          .ifPresent(one -> found.put(hash, one));
    }
    errands
        .run("transaction", hashes.stream().filter(one -> !found.containsKey(one)).toList(), fetch)
        .forEach((hash, answer) -> answer.ifPresent(one -> found.put(hash, one)));
    return found;
  }

  private boolean isFresh(Cached.@Nullable OfHistory entry) {
    return entry != null && entry.stamp().equals(tip.stamp());
  }

  private Cached.OfHistory fetchHistory(String address, Cached.@Nullable OfHistory old) {
    History known =
        old == null
            ? History.NONE
            : old.history().upTo(Math.min(old.history().settled(), tip.head().settled()));
    Source.Fetched fetched = source.history(address, known, tip.head(), block(), priority);
    keep(fetched.seen());
    Cached.OfHistory entry =
        new Cached.OfHistory(tip.era(), tip.stamp(), block().height(), fetched.history());
    cache.put(Cached.HISTORY, Map.of(address, entry));
    return entry;
  }

  private List<Holding> fetchHoldings(String address) {
    List<Holding> holdings = source.holdings(address, block());

    cache.put(Cached.HOLDINGS, Map.of(address, new Cached.OfHoldings(tip.stamp(), holdings)));
    return holdings;
  }

  private Optional<Transaction> fetchTransaction(String hash, @Nullable Long height) {
    Optional<Transaction> found = source.transaction(hash, height, priority);
    keep(found.stream().toList());
    return found;
  }

  private void keep(List<Transaction> transactions) {
    Map<String, Cached.OfTransaction> entries = new HashMap<>();
    for (Transaction one : transactions) {
      if (one.height() != null) {
        String era = one.height() <= tip.head().settled() ? tip.era() : null;
        entries.put(one.hash(), new Cached.OfTransaction(era, tip.stamp(), one));
      }
    }
    cache.put(Cached.TRANSACTION, entries);
  }
}
