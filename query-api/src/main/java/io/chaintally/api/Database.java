package io.chaintally.api;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.QuerySettings;
import com.google.common.base.Throwables;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One network's database. Values reach a query only as parameters that the server binds. */
record Database(Client client, String name) {
  static final Duration TIME_LIMIT = Duration.ofSeconds(30);

  List<Row> rows(String sql, Map<String, Object> parameters) {
    QuerySettings settings =
        settings().serverSetting("max_execution_time", Long.toString(TIME_LIMIT.toSeconds()));
    return client.queryAll(sql, parameters, settings).stream().map(Row::new).toList();
  }

  /** For a result too large to hold. */
  void forEachRow(String sql, Map<String, Object> parameters, Consumer<Row> action) {
    try (var records = client.queryRecords(sql, parameters, settings()).join()) {
      records.forEach(record -> action.accept(new Row(record)));
    } catch (Exception e) {
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
  }

  private QuerySettings settings() {
    return new QuerySettings().setDatabase(name);
  }
}
