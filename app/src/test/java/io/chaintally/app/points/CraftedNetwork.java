package io.chaintally.app.points;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.QuerySettings;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.app.testing.Stack;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.Scope;
import io.chaintally.points.Records;
import io.chaintally.sink.Migrations;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** A network whose rows a test writes itself, for histories that no simulated node gives. */
final class CraftedNetwork implements AutoCloseable {
  static final long START = Instant.parse("2025-01-01T00:00:00Z").getEpochSecond();
  static final long DAY = 86_400;

  private static final String NAME = "crafted";

  final Client clickHouse = Stack.platform().services().writer().connect();
  private final Map<String, Map<String, Long>> balances = new HashMap<>();
  private long firstHeight;
  private long height;
  private long time;

  /** Addresses are free text, and logs are kept. */
  private static final class Plain implements ChainFormat {
    @Override
    public String name() {
      return NAME;
    }

    @Override
    public String address(String text) {
      return text;
    }

    @Override
    public String token(String text) {
      return text;
    }

    @Override
    public String hash(String text) {
      return text;
    }

    @Override
    public boolean hasLogs() {
      return true;
    }
  }

  CraftedNetwork() {
    Migrations.apply(clickHouse, NAME, false);
  }

  /** Empties it. The next block has this height. */
  void restart(long startHeight) {
    Stream.of("_blocks", "_changes", "_token_history", "_tokens", "_logs", "_commits", "_epochs")
        .forEach(table -> sql("TRUNCATE TABLE " + table));
    balances.clear();
    firstHeight = startHeight;
    height = startHeight - 1;
  }

  /** Adds a final block. */
  @CanIgnoreReturnValue
  CraftedNetwork block(double days) {
    time = START + Math.round(days * DAY);
    height++;
    insert(
        "_blocks (height, sequence, time, hash)",
        "%d, %1$d + 1, %d, '%1$d-%2$d'".formatted(height, time));
    insert(
        "_commits (sequence, start_height, height, final_height)",
        "%d + 1, %d, %1$d, %1$d".formatted(height, firstHeight));
    return this;
  }

  /** Sets a balance in the newest block. Tokens have no decimals. */
  @CanIgnoreReturnValue
  CraftedNetwork set(String token, String address, long balance) {
    if (!balances.containsKey(token)) {
      insert(
          "_tokens (since, until, opened, token, decimals, has_balances, first_height, coverage)",
          "0, 1000000, true, '%s', 0, true, %d, 'complete'".formatted(token, height));
    }
    Map<String, Long> held = balances.computeIfAbsent(token, absent -> new HashMap<>());
    held.put(address, balance);
    insert(
        "_changes (height, sequence, time, token, address, balance)",
        "%d, %1$d + 1, %d, '%s', '%s', %d".formatted(height, time, token, address, balance));
    insert(
        "_token_history (height, sequence, token, known_supply)",
        "%d, %1$d + 1, '%s', %d"
            .formatted(height, token, held.values().stream().mapToLong(each -> each).sum()));
    return this;
  }

  @CanIgnoreReturnValue
  CraftedNetwork wasm(String contract, String action, String account, long amount) {
    insert(
        "_logs (height, sequence, time, address, data)",
        "%d, %1$d + 1, %d, '%s', '[[\"action\",\"%s\"],[\"from\",\"%s\"],[\"amount\",\"%d\"]]'"
            .formatted(height, time, contract, action, account, amount));
    return this;
  }

  Records records() {
    return new Records(
        clickHouse, Map.of(NAME, new Records.Indexed(new Plain(), Scope.FULL)), Clock.systemUTC());
  }

  void sql(String statement) {
    clickHouse.queryAll(
        statement,
        new QuerySettings()
            .setDatabase(NAME)
            .serverSetting("async_insert", "0")
            .serverSetting("mutations_sync", "2"));
  }

  private void insert(String table, String values) {
    sql("INSERT INTO %s SELECT %s".formatted(table, values));
  }

  @Override
  public void close() {
    clickHouse.queryAll("DROP DATABASE " + NAME);
    clickHouse.close();
  }
}
