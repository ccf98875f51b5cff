package io.chaintally.sink;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.client.api.query.GenericRecord;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** One network's database, as the sink uses it. */
record Database(Client client, String name) {
  void execute(String sql) {
    query(sql);
  }

  /** An INSERT that selects its rows. */
  void execute(String insert, Map<String, Object> parameters) {
    client.queryAll(
        insert,
        parameters,
        new QuerySettings()
            .setDatabase(name)
            .setQueryId(insertIdPrefix() + UUID.randomUUID())
            .serverSetting("deduplicate_insert", "disable"));
  }

  /** Looks first, since a mutation is slow even when it finds nothing. */
  void deleteAny(String table, String condition) {
    if (!query("SELECT 1 FROM %s WHERE %s LIMIT 1".formatted(table, condition)).isEmpty()) {
      execute(
          "ALTER TABLE %s DELETE WHERE %s SETTINGS mutations_sync = 2".formatted(table, condition));
    }
  }

  List<GenericRecord> query(String sql) {
    return client.queryAll(sql, new QuerySettings().setDatabase(name));
  }

  void insert(Rows rows) {
    if (rows.size() == 0) {
      return;
    }
    InsertSettings settings =
        new InsertSettings()
            .setDatabase(name)
            .setQueryId(insertIdPrefix() + UUID.randomUUID())
            // The commit that follows must not be readable before these rows are.
            .serverSetting("async_insert", "0")
            // Keys make a repeated batch harmless, and its rows are already netted.
            .serverSetting("deduplicate_insert", "disable")
            .serverSetting("optimize_on_insert", "0")
            .serverSetting("max_insert_threads", "1");
    client
        .insert(rows.table(), rows.columns(), rows::writeTo, ClickHouseFormat.RowBinary, settings)
        .join()
        .close();
  }

  /** An insert can outlive the connection, or the process, that sent it. */
  void awaitUnfinishedInserts() {
    String running =
        "SELECT sleepEachRow(0.1) FROM system.processes WHERE startsWith(query_id, '%s') LIMIT 1";
    boolean waiting = true;
    while (waiting) {
      waiting = !query(running.formatted(insertIdPrefix())).isEmpty();
    }
  }

  private String insertIdPrefix() {
    return "chaintally." + name + ".insert.";
  }
}
