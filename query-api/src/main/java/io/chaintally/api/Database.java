package io.chaintally.api;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.QuerySettings;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** One network's database. Values reach a query only as parameters that the server binds. */
public final class Database {
  static final Duration TIME_LIMIT = Duration.ofSeconds(30);

  /** Stands in a look-up for the set of keys. */
  public static final String KEYS = "splitByChar(' ', {keys:String})";

  private record LookUp(String column, String sql, Map<String, Object> parameters) {}

  private final Client client;
  private final String name;
  private final Batcher<LookUp, ListMultimap<String, Row>> lookUps = new Batcher<>(this::run);
  private final TokenRows tokens = new TokenRows(this);

  Database(Client client, String name) {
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
    QuerySettings settings =
        settings().serverSetting("max_execution_time", Long.toString(TIME_LIMIT.toSeconds()));
    return client.queryAll(sql, parameters, settings).stream().map(Row::new).toList();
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
      ListMultimap<String, Row> found = lookUps.get(new LookUp(column, sql, parameters), some);
      some.forEach(key -> rows.addAll(found.get(key)));
    }
    return rows;
  }

  /** For a result too large to hold. */
  public void forEachRow(String sql, Map<String, Object> parameters, Consumer<Row> action) {
    try (var records = client.queryRecords(sql, parameters, settings()).join()) {
      records.forEach(record -> action.accept(new Row(record)));
    } catch (Exception e) {
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
  }

  private ImmutableListMultimap<String, Row> run(LookUp lookUp, Set<String> keys) {
    Map<String, Object> parameters = new HashMap<>(lookUp.parameters());
    parameters.put("keys", String.join(" ", keys));
    return Multimaps.index(rows(lookUp.sql(), parameters), row -> row.text(lookUp.column()));
  }

  private QuerySettings settings() {
    return new QuerySettings().setDatabase(name);
  }
}
