package io.chaintally.app.nft;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.GenericRecord;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.client.api.query.Records;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** One network's database, asked with one thread so that the sink and the API keep theirs. */
record Queries(Client client, String database) {
  /** Keys in one parameter, which ClickHouse limits to 128 KiB. */
  static final int CHUNK = 500;

  @CanIgnoreReturnValue
  List<GenericRecord> rows(String sql, Map<String, Object> parameters) {
    return client.queryAll(sql, parameters, settings());
  }

  /** For a result too large to hold. The client reuses its row, so each is read at once. */
  <T> void inChunks(
      String sql,
      Map<String, Object> parameters,
      Function<GenericRecord, T> reader,
      Consumer<List<T>> action) {
    try (Records records = client.queryRecords(sql, parameters, settings()).join()) {
      Iterables.partition(Iterables.transform(records, reader::apply), CHUNK).forEach(action);
    } catch (Exception e) {
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
  }

  private QuerySettings settings() {
    return new QuerySettings()
        .setDatabase(database)
        .serverSetting("max_threads", "1")
        .serverSetting("async_insert", "0")
        .serverSetting("max_bytes_before_external_group_by", Integer.toString(64 << 20));
  }
}
