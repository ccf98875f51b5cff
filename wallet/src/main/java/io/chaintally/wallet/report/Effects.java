package io.chaintally.wallet.report;

import static java.util.Objects.requireNonNull;

import io.chaintally.wallet.book.Notes;
import io.chaintally.wallet.ledger.ChainView;
import io.chaintally.wallet.ledger.Posting;
import io.chaintally.wallet.ledger.Transaction;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The transactions of some addresses, with their net effect. */
public final class Effects {
  private final ChainView chain;
  private final Prices prices;
  private final Predicate<LocalDate> days;

  public Effects(ChainView chain, Prices prices, Predicate<LocalDate> days) {
    this.chain = chain;
    this.prices = prices;
    this.days = days;
  }

  /** Payments among the addresses cancel out, and leave only their fee. */
  public List<Effect> of(Set<String> addresses) {
    List<Entry> entries = entries(addresses);
    Map<String, Transaction> spends = wholeOf(entries, entry -> entry.pooled().signum() < 0);
    return doubted(
        entries.stream()
            .map(entry -> net(entry, addresses, spends.get(entry.first().transaction()), prices))
            .toList(),
        addresses);
  }

  /** What went between the owned addresses and those that are not marked yet. */
  public List<Effect> neighbours(Notes notes) {
    List<Entry> entries = entries(notes.owned());
    Map<String, Transaction> pools = wholeOf(entries, entry -> entry.pooled().signum() != 0);
    List<Effect> effects = new ArrayList<>();
    for (Entry entry : entries) {
      Neighbours found = Neighbours.of(entry, pools.get(entry.first().transaction()), notes);
      if (found.amount().signum() != 0) {
        effects.add(entry.effect(found.amount(), null, found.addresses(), null, prices));
      }
    }
    if (entries.stream().anyMatch(entry -> entry.has(Posting.Kind.UNLISTED))) {
      chain
          .findings()
          .limit(
              "Changes without a transaction have no known other side. Only `transactions` lists them.");
    }
    if (pools.values().stream().anyMatch(one -> one.unknownInputs() > 0)) {
      chain.findings().limit("Some inputs are older than the index, which lacks their addresses.");
    }
    return doubted(effects, notes.owned());
  }

  /** One transaction's effect on the addresses. It needs no history. */
  public static List<Effect> of(Transaction whole, Set<String> addresses, Prices prices) {
    return Entry.of(addresses.stream().flatMap(one -> whole.postings(one).stream())).stream()
        .map(entry -> net(entry, addresses, whole, prices))
        .toList();
  }

  private List<Effect> doubted(List<Effect> effects, Set<String> addresses) {
    Set<String> unreliable =
        chain.unreliable(
            addresses,
            effects.stream().map(one -> one.change().asset().id()).collect(Collectors.toSet()));
    return effects.stream()
        .map(
            one ->
                unreliable.contains(one.change().asset().id())
                    ? one.noting("unreliable token")
                    : one)
        .toList();
  }

  private List<Entry> entries(Set<String> addresses) {
    List<Entry> entries =
        Entry.of(chain.histories(addresses).values().stream().flatMap(List::stream)).stream()
            .filter(entry -> days.test(entry.day()))
            .toList();
    entries.stream()
        .collect(
            Collectors.groupingBy(
                entry -> entry.first().asset().id(),
                Collectors.mapping(Entry::day, Collectors.toSet())))
        .forEach(prices::expect);
    return entries;
  }

  private Map<String, Transaction> wholeOf(List<Entry> entries, Predicate<Entry> which) {
    Map<String, Long> heights = new LinkedHashMap<>();
    entries.stream()
        .filter(which)
        .map(Entry::first)
        .forEach(one -> heights.put(requireNonNull(one.transaction()), one.height()));
    return chain.listed(heights);
  }

  private static Effect net(
      Entry entry, Set<String> addresses, @Nullable Transaction whole, Prices prices) {
    BigInteger fee =
        entry.has(Posting.Kind.UNKNOWN_FEE)
            ? null
            : entry.pooled().signum() < 0
                ? pooledFee(entry, addresses, whole)
                : entry
                    .sum(
                        one ->
                            one.kind() == Posting.Kind.FEE
                                || one.kind() == Posting.Kind.FEE_OF_FAILURE)
                    .negate();
    List<String> others =
        entry.postings().stream()
            .filter(one -> one.amount().signum() != 0)
            .map(Posting::other)
            .filter(other -> other != null && !addresses.contains(other))
            .distinct()
            .toList();

    return entry.effect(entry.sum(any -> true), fee, others, note(entry), prices);
  }

  private static @Nullable String note(Entry entry) {
    if (entry.first().transaction() == null) {
      return entry.has(Posting.Kind.OPENING) ? "opening balance" : "no transaction";
    }
    return entry.has(Posting.Kind.FEE_OF_FAILURE) ? "failed" : entry.isVoided() ? "voided" : null;
  }

  /** With inputs of several owners, the chain does not say who paid how much. */
  private static @Nullable BigInteger pooledFee(
      Entry entry, Set<String> addresses, @Nullable Transaction whole) {
    Transaction.Fee fee = whole == null ? null : whole.fee();
    if (whole == null || fee == null) {
      return null;
    }
    if (!fee.asset().id().equals(entry.first().asset().id()) || fee.amount().signum() == 0) {
      return BigInteger.ZERO;
    }
    boolean alone =
        whole.inputs().stream()
            .allMatch(input -> input.from() != null && addresses.contains(input.from()));
    return alone ? fee.amount() : null;
  }
}
