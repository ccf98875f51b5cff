package io.chaintally.api.hathor;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.chaintally.api.Holders;
import io.chaintally.api.Locked;
import io.chaintally.api.LockedList;
import io.chaintally.api.Reading;
import io.chaintally.api.RichList;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.Tokens;
import io.chaintally.chains.hathor.HathorFormat;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A token's holders. Amounts are JSON integers in hundredths. */
final class BalanceList {
  static final ImmutableMap<String, LockedList.Order> ORDERS =
      ImmutableMap.of(
          "total", LockedList.Order.BALANCE,
          "unlocked_balance", LockedList.Order.UNLOCKED,
          "locked_balance", LockedList.Order.LOCKED,
          "address", LockedList.Order.ADDRESS,
          // A list has one token.
          "token_id", LockedList.Order.ADDRESS);

  /**
   * One holder.
   *
   * @param rank its place when the list descends
   * @param share of the supply, from 0 to 1
   */
  record BalanceHit(
      String address,
      @JsonProperty("token_id") String tokenId,
      @JsonProperty("unlocked_balance") BigInteger unlocked,
      @JsonProperty("locked_balance") BigInteger locked,
      BigInteger total,
      List<Object> sort,
      long rank,
      @Nullable Double share) {}

  record Balances(List<BalanceHit> hits, @JsonProperty("has_next") boolean hasNext, long height) {}

  record Information(long addresses) {}

  private BalanceList() {}

  static Balances fromPlace(Reading reading, Query query) {
    boolean ascending = Holders.isAscending(query.given());
    long skipped = query.given().number("from", 0, Long.MAX_VALUE, 0);
    int limit = query.limit();
    TokenInfo token = token(reading, query);
    List<RichList.Entry> entries =
        new RichList(reading, token, reading.indexedHeight())
            .fromEnd(ascending, skipped, limit + 1);
    return page(
        reading,
        token,
        ascending ? Lists.reverse(entries) : entries,
        LockedList.Order.BALANCE,
        limit);
  }

  static Balances sorted(Reading reading, Query query) {
    LockedList.Order order = query.choice("sort_by", ORDERS);
    boolean ascending = query.isAscending();
    int limit = query.limit();
    Query.After after =
        query.after(order == LockedList.Order.ADDRESS ? "\\w{1,64}" : "[0-9]{1,77}");
    TokenInfo token = token(reading, query);
    List<RichList.Entry> entries =
        new LockedList(reading, token, reading.indexedHeight(), order)
            .after(
                after == null ? null : new LockedList.Place(after.key(), after.id()),
                ascending,
                limit + 1);
    return page(reading, token, entries, order, limit);
  }

  static Information information(Reading reading, Query query) {
    return new Information(token(reading, query).knownHolders());
  }

  private static TokenInfo token(Reading reading, Query query) {
    return Tokens.at(reading, query.token(), reading.indexedHeight());
  }

  private static Balances page(
      Reading reading,
      TokenInfo token,
      List<RichList.Entry> found,
      LockedList.Order order,
      int limit) {
    long height = reading.indexedHeight();
    Locked locks =
        Locked.of(
            reading, height, List.of(token.id()), Lists.transform(found, RichList.Entry::address));
    List<BalanceHit> hits =
        found.stream().limit(limit).map(entry -> hit(token, entry, locks, order)).toList();
    return new Balances(hits, found.size() > limit, height);
  }

  private static BalanceHit hit(
      TokenInfo token, RichList.Entry entry, Locked locks, LockedList.Order order) {
    BigInteger total = entry.balance();
    BigInteger locked = new BigInteger(requireNonNull(locks.locked(token.id(), entry.address())));
    BigInteger unlocked = total.subtract(locked);
    Object key =
        switch (order) {
          case BALANCE -> total;
          case LOCKED -> locked;
          case UNLOCKED -> unlocked;
          case ADDRESS -> entry.address();
        };
    return new BalanceHit(
        entry.address(),
        HathorFormat.uidOf(token.id()),
        unlocked,
        locked,
        total,
        // As text, which a client in JavaScript cannot round on its way back.
        List.of(key.toString(), entry.address()),
        entry.rank(),
        Holders.share(total, token));
  }
}
