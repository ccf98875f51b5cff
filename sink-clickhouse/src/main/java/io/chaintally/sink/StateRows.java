package io.chaintally.sink;

import io.chaintally.avro.BalanceChange;
import io.chaintally.avro.Token;
import io.chaintally.avro.TokenDay;
import io.chaintally.avro.TokenTotals;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A batch's rows for the tables of current state. However often a key changes, its first change
 * closes the stored version and its last opens a new one.
 */
final class StateRows {
  /** Every table whose rows are versions. */
  static final List<String> TABLES = List.of("_holdings", "_ranks", "_tokens", "_token_days");

  static final String DESCRIPTION_COLUMNS =
      "token, standard, contract, name, symbol, decimals, has_balances, has_transfers,"
          + " first_height, coverage, coverage_reason";
  static final String TOTALS_COLUMNS = "known_holders, known_supply, transfers";

  private static final String VERSION = "since, until, opened, ";

  /** The greatest UInt64. */
  private static final long FOREVER = -1;

  private record Key(String token, String within) {}

  private static final class Span<T> {
    final T first;
    T last;

    Span(T first) {
      this.first = first;
      last = first;
    }
  }

  private final Rows holdingRows = new Rows("_holdings", VERSION + "token, address, balance");
  private final Rows tokenRows =
      new Rows("_tokens", VERSION + DESCRIPTION_COLUMNS + ", " + TOTALS_COLUMNS);
  private final Rows dayRows =
      new Rows("_token_days", VERSION + "token, day, transfers, volume, holders");
  private final Map<Key, Span<BalanceChange>> balances = new HashMap<>();
  private final Map<Key, Span<TokenTotals>> tokens = new HashMap<>();
  private final Map<Key, Span<TokenTotals>> days = new HashMap<>();

  void add(WholeFrame frame) {
    for (BalanceChange change : frame.changes()) {
      extend(balances, new Key(change.getToken(), change.getAddress()), change);
    }
    for (TokenTotals totals : frame.totals()) {
      String token = totals.getToken().getId();
      extend(tokens, new Key(token, ""), totals);
      extend(days, new Key(token, totals.getDay().getDate()), totals);
    }
  }

  /** Turns what was added into rows, and starts the next batch. */
  List<Rows> drain() {
    List<Rows> tables =
        List.of(writeHoldings(holdingRows), writeTokens(tokenRows), writeDays(dayRows));
    balances.clear();
    tokens.clear();
    days.clear();
    return tables;
  }

  static void writeDescription(Rows rows, TokenTotals totals) {
    Token token = totals.getToken();
    rows.string(token.getId()).string(token.getStandard()).nullableString(token.getContract());
    rows.nullableString(token.getName()).nullableString(token.getSymbol());
    rows.nullableInt32(token.getDecimals()).bool(token.getHasBalances());
    rows.bool(token.getHasTransfers()).int64(totals.getFirstHeight());
    rows.string(token.getCoverage().name()).nullableString(token.getCoverageReason());
  }

  static void writeDay(Rows rows, int epochDay, TokenTotals totals) {
    boolean listed = totals.getToken().getHasTransfers();
    TokenDay day = totals.getDay();
    rows.int32(epochDay).nullableInt64(listed ? day.getTransfers() : null);
    rows.amount(listed ? day.getVolume() : null).nullableInt64(day.getHolders());
  }

  static void writeTotals(Rows rows, TokenTotals totals) {

    rows.int64(totals.getKnownHolders())
        .amount(totals.getKnownSupply())
        .int64(totals.getTransfers());
  }

  private Rows writeHoldings(Rows rows) {
    balances.forEach(
        (key, span) -> {
          if (close(rows, span.first.getPreviousSequence(), span.first.getSequence())) {
            rows.string(key.token()).string(key.within()).amount(span.first.getPrevious());
          }
          if (open(rows, span.last.getSequence(), span.last.getErased())) {
            rows.string(key.token()).string(key.within()).amount(span.last.getBalance());
          }
        });
    return rows;
  }

  private Rows writeTokens(Rows rows) {
    tokens.forEach(
        (key, span) -> {
          if (close(rows, span.first.getPreviousSequence(), span.first.getSequence())) {
            rows.string(key.token()).string("").nullableString(null).nullableString(null);
            rows.nullableString(null).nullableInt32(null).bool(false).bool(false).int64(0);
            rows.string("").nullableString(null).int64(0).amount(null).int64(0);
          }
          if (open(rows, span.last.getSequence(), span.last.getToken().getErased())) {
            writeDescription(rows, span.last);
            writeTotals(rows, span.last);
          }
        });
    return rows;
  }

  private Rows writeDays(Rows rows) {
    days.forEach(
        (key, span) -> {
          int date = (int) LocalDate.parse(key.within()).toEpochDay();
          if (close(rows, span.first.getDay().getPreviousSequence(), span.first.getSequence())) {
            rows.string(key.token())
                .int32(date)
                .nullableInt64(null)
                .amount(null)
                .nullableInt64(null);
          }
          if (open(rows, span.last.getSequence(), span.last.getDay().getErased())) {
            writeDay(rows.string(key.token()), date, span.last);
          }
        });
    return rows;
  }

  private static <T> void extend(Map<Key, Span<T>> spans, Key key, T record) {
    spans.computeIfAbsent(key, absent -> new Span<>(record)).last = record;
  }

  /** Begins the row that closes a version, if there is one to close. */
  private static boolean close(Rows rows, @Nullable Long since, long until) {
    if (since != null) {
      rows.int64(since).int64(until).bool(false);
    }
    return since != null;
  }

  /** Begins the row that opens a version, unless the key is gone. */
  private static boolean open(Rows rows, long since, boolean erased) {
    if (!erased) {
      rows.int64(since).int64(FOREVER).bool(true);
    }
    return !erased;
  }
}
