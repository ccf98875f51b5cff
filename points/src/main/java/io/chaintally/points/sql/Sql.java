package io.chaintally.points.sql;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.GenericRecord;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import java.util.List;
import java.util.Map;

/** One database. Values reach a query only as parameters that the server binds. */
public record Sql(Client client, String database) {
  public List<GenericRecord> rows(String query, Map<String, Object> parameters) {
    return client.queryAll(query, parameters, new QuerySettings().setDatabase(database));
  }

  public RowReader stream(String query, Map<String, Object> parameters) {
    QuerySettings settings =
        new QuerySettings()
            .setDatabase(database)
            .setFormat(ClickHouseFormat.RowBinary)
            // The reader is the slower side, and indexing needs the other cores.
            .serverSetting("max_threads", "2")
            .serverSetting("max_block_size", "8192");
    return new RowReader(client.query(query, parameters, settings).join());
  }

  public RowWriter into(String table) {
    return new RowWriter(this, table);
  }
}
