package io.chaintally.sink;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.DataStreamWriter;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.client.api.query.GenericRecord;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.client.api.query.Records;
import com.clickhouse.data.ClickHouseFormat;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One network's database.
 *
 * @param session that of a {@link Lease}, without which nothing may write chain data
 */
record Database(Client client, String name, @Nullable String session) {
  /** Lets a query over the whole history spill to disk. */
  private static final String SPILL_BYTES = Integer.toString(256 << 20);

  Database(Client client, String name) {
    this(client, name, null);
  }

  void execute(String sql) {
    query(sql);
  }

  /** An INSERT that selects its rows. */
  void execute(String insert, Map<String, Object> parameters) {
    client.queryAll(
        insert, parameters, forLargeQuery().serverSetting("deduplicate_insert", "disable"));
  }

  /** Looks first, since a mutation is slow even when it finds nothing. */
  void deleteAny(String table, String condition) {
    if (!query("SELECT 1 FROM %s WHERE %s LIMIT 1".formatted(table, condition)).isEmpty()) {
      execute(
          "ALTER TABLE %s DELETE WHERE %s SETTINGS mutations_sync = 2".formatted(table, condition));
    }
  }

  void truncate(String table) {
    execute("TRUNCATE TABLE %s SETTINGS max_table_size_to_drop = 0".formatted(table));
  }

  boolean has(String table) {
    return query("EXISTS TABLE " + table).get(0).getBoolean(1);
  }

  List<GenericRecord> query(String sql) {
    return client.queryAll(sql, settings());
  }

  /** For a result too large to hold. The action must not use this database. */
  void forEachRow(String sql, Consumer<GenericRecord> action) {
    try (Records records = client.queryRecords(sql, forLargeQuery()).join()) {
      records.forEach(action);
    } catch (Exception e) {
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
  }

  /** Writes a result in ClickHouse's Native format. */
  void export(String sql, OutputStream to) throws IOException {
    QuerySettings settings =
        settings().setFormat(ClickHouseFormat.Native).serverSetting("max_threads", "1");
    try (QueryResponse response = client.query(sql, settings).join()) {
      response.getInputStream().transferTo(to);
    } catch (Exception e) {
      Throwables.throwIfUnchecked(e);
      Throwables.throwIfInstanceOf(e, IOException.class);
      throw new IllegalStateException(e);
    }
  }

  /** Inserts what {@link #export} wrote. */
  void load(String table, InputStream from) {
    insert(table, List.of(), from::transferTo, ClickHouseFormat.Native);
  }

  void insert(Rows rows) {
    if (rows.size() > 0) {
      insert(rows.table(), rows.columns(), rows::writeTo, ClickHouseFormat.RowBinary);
    }
  }

  private void insert(
      String table, List<String> columns, DataStreamWriter data, ClickHouseFormat format) {
    InsertSettings settings =
        new InsertSettings()
            .setDatabase(name)
            // The commit that follows must not be readable before these rows are.
            .serverSetting("async_insert", "0")
            // Keys make a repeated batch harmless, and its rows are already netted.
            .serverSetting("deduplicate_insert", "disable")
            .serverSetting("optimize_on_insert", "0")
            .serverSetting("max_partitions_per_insert_block", "0")
            .serverSetting("max_insert_threads", "1");
    Lease.settingsFor(session).forEach(settings::serverSetting);
    client.insert(table, columns, data, format, settings).join().close();
  }

  private QuerySettings forLargeQuery() {
    return settings()
        .serverSetting("max_bytes_before_external_group_by", SPILL_BYTES)
        .serverSetting("max_bytes_before_external_sort", SPILL_BYTES);
  }

  QuerySettings settings() {
    QuerySettings settings = new QuerySettings().setDatabase(name);
    Lease.settingsFor(session).forEach(settings::serverSetting);
    return settings;
  }
}
