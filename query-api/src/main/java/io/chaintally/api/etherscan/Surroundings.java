package io.chaintally.api.etherscan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.chaintally.api.Database;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What Etherscan repeats in each row of a list about the row's block and transaction. */
final class Surroundings {
  record Place(long height, String transaction) {}

  /** As many hashes as fit into one of ClickHouse's parameters. */
  private static final int AT_ONCE = 1000;

  private static final String BLOCKS =
      "SELECT height, hash FROM _blocks_at(position = {position:UInt64}) WHERE height IN {heights:Array(UInt64)}";

  private static final String TRANSACTIONS =
      """
      SELECT * FROM (
          SELECT height, hash, position, %s
              sum(gas_used) OVER (PARTITION BY height ORDER BY position) AS cumulative_gas
          FROM _transactions_at(position = {position:UInt64}) WHERE height IN {heights:Array(UInt64)})
      WHERE hash IN %s
      """;

  /** The columns that a list needs besides the position and the cumulative gas. */
  enum Needs {
    NO_MORE(""),
    GAS("gas_price, gas_used,"),
    ALL(
        "nonce, gas_limit, gas_price, gas_used, concat('0x', lower(hex(substring(input, 1, 4)))) AS method,");

    private final String columns;

    Needs(String columns) {
      this.columns = columns;
    }
  }

  private final Reading reading;
  private final Map<Long, String> blockHashes = new HashMap<>();
  private final Map<Place, Row> transactions = new HashMap<>();

  Surroundings(Reading reading, List<Place> places, Needs needs) {
    this.reading = reading;
    for (List<Place> some : Iterables.partition(new LinkedHashSet<>(places), AT_ONCE)) {
      Set<Long> heights = Set.copyOf(Lists.transform(some, Place::height));
      for (Row row : reading.rows(BLOCKS, Map.of("heights", heights.toString()))) {
        blockHashes.put(row.number("height"), row.text("hash"));
      }
      if (reading.network().scope().isFull()) {
        String keys = String.join(" ", Lists.transform(some, Place::transaction));
        String sql = TRANSACTIONS.formatted(needs.columns, Database.KEYS);
        for (Row row : reading.rows(sql, Map.of("heights", heights.toString(), "keys", keys))) {
          transactions.put(new Place(row.number("height"), row.text("hash")), row);
        }
      }
    }
  }

  String blockHash(Place place) {
    return requireNonNull(blockHashes.get(place.height()));
  }

  /** A column of the transaction in decimal. Null if it is not known, as in the token scopes. */
  @Nullable String amount(Place place, String column) {
    Row row = transactions.get(place);
    return row == null ? null : row.amount(column);
  }

  @Nullable String methodId(Place place) {
    Row row = transactions.get(place);
    return row == null ? null : row.text("method");
  }

  /** The fields that transactions and transfers share. */
  Fields start(Place place, String time) {
    return new Fields()
        .with("blockNumber", place.height())
        .with("timeStamp", Instant.parse(time).getEpochSecond())
        .with("hash", place.transaction())
        .with("blockHash", blockHash(place))
        .with("transactionIndex", amount(place, "position"))
        .with("cumulativeGasUsed", amount(place, "cumulative_gas"))
        .with("confirmations", reading.indexedHeight() - place.height() + 1);
  }
}
