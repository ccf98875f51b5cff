package io.chaintally.topology;

import static java.util.Objects.requireNonNull;

import io.chaintally.avro.SeedBalance;
import io.chaintally.avro.SeedDay;
import io.chaintally.avro.StoreSeed;
import io.chaintally.avro.TokenDay;
import io.chaintally.avro.TokenTotals;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import io.chaintally.topology.UndoableStore.Entry;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A shard's store, typed: balances, each token's totals, and each token's days. */
record ShardState(UndoableStore store, Serdes serdes) {
  private static final char BALANCE = 'b';
  private static final char TOTALS = 'T';
  private static final char DAY = 'D';

  /** Ends the token in a key. No token id or address holds one. */
  private static final char SEPARATOR = ' ';

  private static final byte[] UNKNOWN = {};

  record Serdes(AvroSerde<TokenTotals> totals, AvroSerde<TokenDay> days) {
    static Serdes of(Topics topics) {
      return new Serdes(
          topics.serde(Topic.TOKEN_TOTALS),
          new AvroSerde<>(
              topics.registry(), topics.prefix() + "stored-days-value", TokenDay.class));
    }
  }

  /** A key as it was read. With no entry, nothing is stored under it. */
  record Slot<T>(String key, @Nullable Entry entry, @Nullable T value) {
    @Nullable Long sequence() {
      return entry == null ? null : entry.sequence();
    }
  }

  record Undone<T>(Slot<T> replaced, Slot<T> restored) {}

  /**
   * @param delta the one that is taken back
   */
  record UndoneBalance(String address, @Nullable BigInteger delta, Undone<BigInteger> balance) {}

  record UndoneToken(
      Undone<TokenTotals> totals, Undone<TokenDay> day, List<UndoneBalance> balances) {}

  Slot<BigInteger> balance(String token, String address) {
    return read(key(BALANCE, token, address), ShardState::decodeBalance);
  }

  Slot<TokenTotals> totals(String token) {
    return read(key(TOTALS, token, ""), serdes.totals()::decode);
  }

  Slot<TokenDay> day(String token, String date) {
    return read(key(DAY, token, date), serdes.days()::decode);
  }

  void putBalance(Slot<BigInteger> slot, @Nullable BigInteger balance, @Nullable BigInteger delta) {
    store.put(slot.key(), slot.entry(), encode(balance));
    if (store.isUndoable()) {
      store.note(slot.key(), encode(delta));
    }
  }

  void seed(StoreSeed seed) {
    for (TokenTotals totals : seed.getTotals()) {
      store.seed(
          key(TOTALS, totals.getToken().getId(), ""),
          totals.getSequence(),
          serdes.totals().encode(totals));
    }
    for (SeedDay day : seed.getDays()) {
      store.seed(
          key(DAY, day.getToken(), day.getDay().getDate()),
          day.getSequence(),
          serdes.days().encode(day.getDay()));
    }
    for (SeedBalance held : seed.getBalances()) {
      String balance = held.getBalance();
      store.seed(
          key(BALANCE, held.getToken(), held.getAddress()),
          held.getSequence(),
          encode(balance == null ? null : new BigInteger(balance)));
    }
  }

  void putTotals(Slot<TokenTotals> slot, TokenTotals totals) {
    store.put(slot.key(), slot.entry(), serdes.totals().encode(totals));
  }

  void putDay(Slot<TokenDay> slot, TokenDay day) {
    store.put(slot.key(), slot.entry(), serdes.days().encode(day));
  }

  /** Undoes the frame's block, and tells what that did to each token. */
  List<UndoneToken> revert() {
    UndoableStore.Undo undo = store.revert();
    Map<String, Undone<TokenTotals>> totals = new LinkedHashMap<>();
    Map<String, Undone<TokenDay>> days = new HashMap<>();
    Map<String, List<UndoneBalance>> balances = new HashMap<>();
    for (UndoableStore.Undone write : undo.writes()) {
      String key = write.key();
      int separator = key.indexOf(SEPARATOR);
      if (separator < 0) {
        continue;
      }
      String token = key.substring(1, separator);
      if (key.charAt(0) == TOTALS) {
        totals.put(token, typed(write, serdes.totals()::decode));
      } else if (key.charAt(0) == DAY) {
        days.put(token, typed(write, serdes.days()::decode));
      } else {

        balances
            .computeIfAbsent(token, id -> new ArrayList<>())
            .add(
                new UndoneBalance(
                    key.substring(separator + 1),
                    sum(undo.notes().get(key)),
                    typed(write, ShardState::decodeBalance)));
      }
    }
    List<UndoneToken> tokens = new ArrayList<>();
    totals.forEach(
        (token, undone) ->
            tokens.add(
                new UndoneToken(
                    undone,
                    requireNonNull(days.get(token)),
                    balances.getOrDefault(token, List.of()))));
    return tokens;
  }

  /** Null if any of the deltas is not known. */
  private static @Nullable BigInteger sum(List<byte[]> deltas) {
    BigInteger sum = BigInteger.ZERO;
    for (byte[] stored : deltas) {
      BigInteger delta = decodeBalance(stored);
      if (delta == null) {
        return null;
      }
      sum = sum.add(delta);
    }
    return sum;
  }

  private static String key(char kind, String token, String within) {
    return kind + token + SEPARATOR + within;
  }

  private static byte[] encode(@Nullable BigInteger amount) {
    return amount == null ? UNKNOWN : amount.toByteArray();
  }

  private <T> Slot<T> read(String key, Decoder<T> decoder) {
    return slot(key, store.get(key), decoder);
  }

  private static <T> Undone<T> typed(UndoableStore.Undone write, Decoder<T> decoder) {
    return new Undone<>(
        slot(write.key(), write.replaced(), decoder), slot(write.key(), write.restored(), decoder));
  }

  private static <T> Slot<T> slot(String key, @Nullable Entry entry, Decoder<T> decoder) {
    return new Slot<>(key, entry, entry == null ? null : decoder.decode(entry.value()));
  }

  private static @Nullable BigInteger decodeBalance(byte[] stored) {
    return stored.length == 0 ? null : new BigInteger(stored);
  }

  private interface Decoder<T> {
    @Nullable T decode(byte[] stored);
  }
}
