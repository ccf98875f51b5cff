package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.SerializationFeature;
import com.google.common.collect.Lists;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every balance at one commit, with the offsets from which the topics carry on: JSON lines. */
final class Snapshot {
  private static final String BALANCES =
      """
      FROM _holdings_at(position = {position:UInt64}) WHERE balance IS NULL OR balance != 0
      """;

  record Offset(String topic, long partition, long offset) {}

  /**
   * @param balances how many lines follow, so that a reader can tell a cut-off snapshot
   */
  record SnapshotHeader(
      long indexedHeight, long epoch, long sequence, long balances, List<Offset> offsets) {}

  record SnapshotLine(String token, String address, @Nullable String balance) {}

  private Snapshot() {}

  static void write(Reading reading, Parameters request, Context context) throws IOException {
    SnapshotHeader header = header(reading);
    context.contentType("application/x-ndjson");
    try (var lines =
        Json.MAPPER
            .writer()
            .withRootValueSeparator("\n")
            .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
            .writeValues(context.outputStream())) {
      lines.write(header);
      reading
          .database()
          .forEachRow(
              "SELECT token, address, balance " + BALANCES,
              Map.of("position", header.sequence()),
              row -> {
                try {
                  lines.write(
                      new SnapshotLine(
                          row.text("token"), row.text("address"), row.amount("balance")));
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              });
    }
  }

  private static SnapshotHeader header(Reading reading) {
    long height = reading.indexedHeight();
    List<Row> offsets =
        reading.rows(
            """
            SELECT DISTINCT epoch, entry.topic AS topic, entry.partition AS partition, entry.offset AS next
            FROM _commits ARRAY JOIN offsets AS entry
            WHERE sequence = {position:UInt64} ORDER BY topic, partition
            """,
            Map.of());
    long count =
        requireNonNull(reading.row("SELECT count() AS count " + BALANCES, Map.of()))
            .number("count");
    return new SnapshotHeader(
        height,
        offsets.get(0).number("epoch"),
        reading.commit().position(),
        count,
        Lists.transform(
            offsets,
            row -> new Offset(row.text("topic"), row.number("partition"), row.number("next"))));
  }
}
