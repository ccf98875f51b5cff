package io.chaintally.points.roster;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.client.api.query.GenericRecord;
import com.clickhouse.client.api.query.Records;
import com.clickhouse.data.ClickHouseFormat;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Throwables;
import io.chaintally.schemas.Topics;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/** One programme's entries in ClickHouse, to which writers in any process can add safely. */
record RosterLog(Client clickHouse, String programme) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String OWN = "FROM kept._roster WHERE programme = {programme:String}";

  /** Above the rows and the bytes of any change, which so stays one part and lands whole. */
  private static final String ONE_BLOCK = Long.toString(1L << 40);

  /**
   * How far the log has come. A restore can add rows before its end.
   *
   * @param change the newest
   */
  record End(long rows, long change) {
    static final End EMPTY = new End(0, 0);
  }

  End end() {
    GenericRecord row = query("SELECT count(), max(change) " + OWN).get(0);
    return new End(row.getLong(1), row.getLong(2));
  }

  /** Hands out the entries between two ends in order, and returns how many there were. */
  long read(End from, End to, Consumer<Entry> action) {
    String sql =
        "SELECT kind, address, referrer, since %s AND change > %d AND change <= %d ORDER BY change, position"
            .formatted(OWN, from.change(), to.change());
    long rows = 0;
    try (Records records = clickHouse.queryRecords(sql, Map.of("programme", programme)).join()) {
      for (GenericRecord row : records) {
        action.accept(
            new Entry(
                Entry.Kind.valueOf(row.getString(1)),
                row.getString(2),
                row.getString(3),
                Instant.ofEpochSecond(row.getLong(4))));
        rows++;
      }
    } catch (Exception e) {
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
    return rows;
  }

  /**
   * Adds all the entries or none. None if another writer has added to the log since that end.
   *
   * <p>The insert's deduplication token names the end, so ClickHouse takes only the first.
   *
   * @return the new end, or the one that was given
   */
  End append(End seen, List<Entry> entries) {
    long now = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    long change = Math.max(now, seen.change() + 1);
    String writer = UUID.randomUUID().toString();
    // A crash of ClickHouse can use up a token and lose its rows. All writers then take the next.
    for (int spare = 0; end().equals(seen); spare++) {
      InsertSettings settings =
          new InsertSettings()
              .setDatabase(Topics.KEPT)
              .setDeduplicationToken(
                  "%s/%d/%d/%d".formatted(programme, seen.rows(), seen.change(), spare))
              .serverSetting("async_insert", "0")
              .serverSetting("deduplicate_insert", "enable")
              .serverSetting("input_format_parallel_parsing", "0")
              .serverSetting("max_insert_block_size", ONE_BLOCK)
              .serverSetting("min_insert_block_size_rows", ONE_BLOCK)
              .serverSetting("min_insert_block_size_bytes", ONE_BLOCK);
      clickHouse
          .insert(
              "_roster",
              List.of(),
              out -> write(entries, change, writer, out),
              ClickHouseFormat.JSONCompactEachRow,
              settings)
          .join()
          .close();
      String landed = "SELECT count() %s AND change = %d AND writer = '%s'";
      long rows = query(landed.formatted(OWN, change, writer)).get(0).getLong(1);
      if (rows > 0) {
        return new End(seen.rows() + rows, change);
      }
    }
    return seen;
  }

  private void write(List<Entry> entries, long change, String writer, OutputStream out)
      throws IOException {
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      out.write(
          JSON.writeValueAsBytes(
              List.of(
                  programme,
                  change,
                  i,
                  entry.kind(),
                  entry.address(),
                  entry.referrer(),
                  entry.since().getEpochSecond(),
                  writer)));
      out.write('\n');
    }
  }

  private List<GenericRecord> query(String sql) {
    return clickHouse.queryAll(sql, Map.of("programme", programme));
  }
}
