package io.chaintally.api;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.clickhouse.client.api.ClickHouseException;
import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.ServerException;
import com.clickhouse.client.api.query.GenericRecord;
import com.clickhouse.client.api.query.QuerySettings;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** One network's database. Values reach a query only as parameters that the server binds. */
public final class Database {
  /** ClickHouse ends a query at its limit. The client waits this much longer to hear of it. */
  private static final long GRACE_MILLIS = 250;

  private static final long MAX_RESULT_BYTES = 64 << 20;

  /** ClickHouse's code. */
  private static final int RESULT_TOO_LARGE = 396;

  /** Stands in a look-up for the set of keys. */
  public static final String KEYS = "splitByChar(' ', {keys:String})";

  private record LookUp(String column, String sql, Map<String, Object> parameters) {}

  private final Client client;
  private final String name;
  private final Batcher<LookUp, ListMultimap<String, Row>> lookUps = new Batcher<>(this::run);
  private final TokenRows tokens = new TokenRows(this);

  public Database(Client client, String name) {
    this.client = client;
    this.name = name;
  }

  public String name() {
    return name;
  }

  TokenRows tokens() {
    return tokens;
  }

  public List<Row> rows(String sql, Map<String, Object> parameters) {
    Budget budget = Budget.current();
    try {
      return budget
          .inTurn(() -> client.queryAll(sql, parameters, bounded(settings(budget))))
          .stream()
          .map(Row::new)
          .toList();
    } catch (ClickHouseException e) {
      budget.requireTime();
      if (Throwables.getRootCause(e) instanceof ServerException refusal
          && refusal.getCode() == RESULT_TOO_LARGE) {
        throw Problem.unanswerable("The answer is too large. Ask for fewer rows.");
      }
      throw e;
    }
  }

  /**
   * The rows that have one of some keys in a column, by a query that others may share.
   *
   * @param keys without spaces
   * @param sql with {@link #KEYS} in it
   */
  public List<Row> lookUp(
      String column, Collection<String> keys, String sql, Map<String, Object> parameters) {
    List<Row> rows = new ArrayList<>();
    for (List<String> some : Iterables.partition(keys, Batcher.MAX_KEYS)) {
      Budget.current().admit();
      ListMultimap<String, Row> found = lookUps.get(new LookUp(column, sql, parameters), some);
      some.forEach(key -> rows.addAll(found.get(key)));
    }
    return rows;
  }

  /** For a result too large to hold. */
  public void forEachRow(String sql, Map<String, Object> parameters, Consumer<Row> action) {
    Budget budget = Budget.current();
    budget.requireTime();
    QuerySettings settings =
        settings(budget).serverSetting("cancel_http_readonly_queries_on_client_close", "1");
    try (var records = client.queryRecords(sql, parameters, settings).join()) {
      for (GenericRecord record : records) {
        budget.requireTime();
        action.accept(new Row(record));
      }
    } catch (Exception e) {
      budget.requireTime();
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
  }

  private ImmutableListMultimap<String, Row> run(LookUp lookUp, Set<String> keys) {
    Map<String, Object> parameters = new HashMap<>(lookUp.parameters());
    parameters.put("keys", String.join(" ", keys));
    return Multimaps.index(rows(lookUp.sql(), parameters), row -> row.text(lookUp.column()));
  }

  /** Rows are held in memory, and a transaction's input or a log's data can have megabytes. */
  private static QuerySettings bounded(QuerySettings settings) {
    return settings.serverSetting("max_result_bytes", Long.toString(MAX_RESULT_BYTES));
  }

  private QuerySettings settings(Budget budget) {
    // Rounded up, since zero would mean no limit.
    long millis = Math.max(0, NANOSECONDS.toMillis(budget.nanosLeft())) + 1;
    QuerySettings settings =
        new QuerySettings()
            .setDatabase(name)
            .serverSetting("max_execution_time", BigDecimal.valueOf(millis, 3).toPlainString());
    settings.setNetworkTimeout(millis + GRACE_MILLIS, ChronoUnit.MILLIS);
    return settings;
  }
}
