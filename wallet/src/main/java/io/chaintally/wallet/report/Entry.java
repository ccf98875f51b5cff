package io.chaintally.wallet.report;

import static java.util.Objects.requireNonNullElse;

import io.chaintally.wallet.ledger.Posting;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The postings of one transaction in one asset, over some addresses. */
record Entry(List<Posting> postings) {
  private record Key(String transactionOrBlock, String asset) {}

  static List<Entry> of(Stream<Posting> postings) {
    return postings
        .collect(
            Collectors.groupingBy(
                one ->
                    new Key(
                        requireNonNullElse(one.transaction(), one.kind() + " " + one.height()),
                        one.asset().id()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .map(Entry::new)
        .toList();
  }

  /** The earliest, which stands for all in what they share. */
  Posting first() {
    return Collections.min(postings, Comparator.comparingLong(Posting::height));
  }

  /** A chain that voids transactions lists one again, in reverse, at a later height. */
  boolean isVoided() {
    long height = first().height();
    return postings.stream().anyMatch(one -> one.height() != height)
        && sum(any -> true).signum() == 0;
  }

  LocalDate day() {
    return Worth.dayOf(first().time());
  }

  boolean has(Posting.Kind kind) {
    return postings.stream().anyMatch(one -> one.kind() == kind);
  }

  BigInteger sum(Predicate<Posting> which) {
    return postings.stream()
        .filter(which)
        .map(Posting::amount)
        .reduce(BigInteger.ZERO, BigInteger::add);
  }

  /** The sum of the inputs and outputs. */
  BigInteger pooled() {
    return sum(one -> one.kind() == Posting.Kind.POOLED);
  }

  Effect effect(
      BigInteger amount,
      @Nullable BigInteger fee,
      List<String> others,
      @Nullable String note,
      Prices prices) {
    Posting first = first();
    Worth change = Worth.on(day(), first.asset(), amount, prices);
    return new Effect(first.transaction(), first.height(), first.time(), change, fee, others, note);
  }
}
