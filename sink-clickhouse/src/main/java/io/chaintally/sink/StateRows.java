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

  private record Day(String token, String date) {}

  /**
   * No more than its row needs: a batch holds so many that the collector would feel whole changes.
   */
  private record Holding(long since, boolean erased, @Nullable String balance) {}

  private final Rows holdingRows = new Rows("_holdings", VERSION + "token, address, balance");
  private final Rows tokenRows =
      new Rows("_tokens", VERSION + DESCRIPTION_COLUMNS + ", " + TOTALS_COLUMNS);
  private final Rows dayRows =
      new Rows("_token_days", VERSION + "token, day, transfers, volume, holders");

  /** By token, then address. */
  private final Map<String, Map<String, Holding>> holdings = new HashMap<>();

  private final Map<String, TokenTotals> tokens = new HashMap<>();
  private final Map<Day, TokenTotals> days = new HashMap<>();

  void add(WholeFrame frame) {
    frame.changes().forEach(this::addHolding);
    for (TokenTotals totals : frame.totals()) {
      addToken(totals);
      addDay(totals);
    }
  }

  /** Opens the last version of each key, and starts the next batch. */
  List<Rows> drain() {
    holdings.forEach(
        (token, holders) -> holders.forEach((address, last) -> openHolding(token, address, last)));
    tokens.values().forEach(this::openToken);
    days.values().forEach(this::openDay);
    holdings.clear();
    tokens.clear();
    days.clear();
    return List.of(holdingRows, tokenRows, dayRows);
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

  private void addHolding(BalanceChange change) {
    Holding earlier =
        holdings
            .computeIfAbsent(change.getToken(), token -> new HashMap<>())
            .put(
                change.getAddress(),
                new Holding(change.getSequence(), change.getErased(), change.getBalance()));
    if (earlier == null && close(holdingRows, change.getPreviousSequence(), change.getSequence())) {
      holdingRows
          .string(change.getToken())
          .string(change.getAddress())
          .amount(change.getPrevious());
    }
  }

  private void addToken(TokenTotals totals) {
    String token = totals.getToken().getId();
    if (tokens.put(token, totals) == null
        && close(tokenRows, totals.getPreviousSequence(), totals.getSequence())) {
      tokenRows.string(token).string("").nullableString(null).nullableString(null);
      tokenRows.nullableString(null).nullableInt32(null).bool(false).bool(false).int64(0);
      tokenRows.string("").nullableString(null).int64(0).amount(null).int64(0);
    }
  }

  private void addDay(TokenTotals totals) {
    String token = totals.getToken().getId();
    TokenDay day = totals.getDay();
    if (days.put(new Day(token, day.getDate()), totals) == null
        && close(dayRows, day.getPreviousSequence(), totals.getSequence())) {
      dayRows.string(token).int32(epochDay(day));
      dayRows.nullableInt64(null).amount(null).nullableInt64(null);
    }
  }

  private void openHolding(String token, String address, Holding last) {
    if (open(holdingRows, last.since(), last.erased())) {
      holdingRows.string(token).string(address).amount(last.balance());
    }
  }

  private void openToken(TokenTotals last) {
    if (open(tokenRows, last.getSequence(), last.getToken().getErased())) {
      writeDescription(tokenRows, last);
      writeTotals(tokenRows, last);
    }
  }

  private void openDay(TokenTotals last) {
    if (open(dayRows, last.getSequence(), last.getDay().getErased())) {
      writeDay(dayRows.string(last.getToken().getId()), epochDay(last.getDay()), last);
    }
  }

  static int epochDay(TokenDay day) {
    return (int) LocalDate.parse(day.getDate()).toEpochDay();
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
