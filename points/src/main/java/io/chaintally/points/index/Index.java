package io.chaintally.points.index;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.GenericRecord;
import com.google.common.collect.ImmutableMap;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.Scope;
import io.chaintally.points.programme.Span;
import io.chaintally.points.sql.RowReader;
import io.chaintally.points.sql.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One network's final blocks, as they stood when it was made. */
public final class Index {
  static final String CANONICAL =
      "sequence <= {position:UInt64} AND sequence NOT IN (SELECT sequence FROM _reverts WHERE reverted_by <= {position:UInt64})";

  private static final String EPOCH =
      "SELECT toInt64(max(epoch)), max(step) FROM _epochs WHERE epoch = (SELECT max(epoch) FROM _epochs)";
  private static final int EPOCH_DONE = 2;

  private final Sql sql;
  private final ChainFormat format;
  private final Scope scope;
  private final long epoch;
  private final long position;
  private final long startHeight;
  private final long finalHeight;
  private final Map<Long, Long> cuts = new HashMap<>();
  private final Map<Span, Stretch> stretches = new HashMap<>();

  /**
   * The blocks of a span of time.
   *
   * @param end the first block after them
   * @param raised the times of those that are stamped earlier than one before them, as on Bitcoin
   */
  record Stretch(long first, long end, Map<Long, Long> raised) {
    long timeOf(long height, long stamp) {
      return raised.isEmpty() ? stamp : raised.getOrDefault(height, stamp);
    }
  }

  public Index(Client clickHouse, String network, ChainFormat format, Scope scope) {
    sql = new Sql(clickHouse, network);
    this.format = format;
    this.scope = scope;
    epoch = settledEpoch();
    List<GenericRecord> status =
        sql.rows(
            """
            SELECT sequence, start_height, least(final_height, indexed_height) FROM status
            WHERE indexed_height IS NOT NULL AND final_height >= start_height
            """,
            Map.of());
    if (status.isEmpty()) {
      throw new Behind(network + " has no final block yet", "Let it be indexed further");
    }
    position = status.get(0).getLong(1);
    startHeight = status.get(0).getLong(2);
    finalHeight = status.get(0).getLong(3);
  }

  /** The latest time that all the blocks before it are final at. */
  public long finalTime() {
    return timeOfBlock("height <= " + finalHeight + " ORDER BY height DESC");
  }

  /** A rewind removes rows while they are read. */
  public void requireUnchanged() {
    if (settledEpoch() != epoch) {
      throw new Behind(name() + " was rewound meanwhile", "Try again");
    }
  }

  String name() {
    return sql.database();
  }

  ChainFormat format() {
    return format;
  }

  Scope scope() {
    return scope;
  }

  long startHeight() {
    return startHeight;
  }

  /** Chains number their first block 0 or 1. */
  boolean startsAtGenesis() {
    return startHeight <= 1;
  }

  long startTime() {
    return timeOfBlock("true ORDER BY height");
  }

  /** The first block that is not earlier than a time. It must be final. */
  long cut(long time) {
    return cuts.computeIfAbsent(time, this::findCut);
  }

  Stretch stretch(Span span) {
    return stretches.computeIfAbsent(span, this::findStretch);
  }

  String hashAt(long height) {
    return rows(
            "SELECT any(hash) FROM _blocks WHERE height = %d AND %s".formatted(height, CANONICAL),
            Map.of())
        .get(0)
        .getString(1);
  }

  List<GenericRecord> rows(String query, Map<String, Object> parameters) {
    return sql.rows(query, pinned(parameters));
  }

  RowReader stream(String query, Map<String, Object> parameters) {
    return sql.stream(query, pinned(parameters));
  }

  private Map<String, Object> pinned(Map<String, Object> parameters) {
    return ImmutableMap.<String, Object>builder()
        .putAll(parameters)
        .put("position", position)
        .buildOrThrow();
  }

  private long settledEpoch() {
    GenericRecord newest = sql.rows(EPOCH, Map.of()).get(0);
    if (newest.getLong(1) > 0 && newest.getInteger(2) != EPOCH_DONE) {
      throw new Behind("A rewind or a restore of %s is under way".formatted(name()), "Let it end");
    }
    return newest.getLong(1);
  }

  private long timeOfBlock(String choice) {
    String query = "SELECT toInt64(time) FROM _blocks WHERE %s AND %s LIMIT 1";
    return rows(query.formatted(CANONICAL, choice), Map.of()).get(0).getLong(1);
  }

  private long findCut(long time) {
    List<GenericRecord> first =
        rows(
            """
            SELECT height FROM _blocks
            WHERE time >= toDateTime64(%d, 0, 'UTC') AND height <= %d AND %s ORDER BY height LIMIT 1
            """
                .formatted(time, finalHeight, CANONICAL),
            Map.of());
    if (first.isEmpty()) {
      throw new Behind(
          "%s is final up to %s (block %d), and is needed up to %s"
              .formatted(name(), Span.text(finalTime()), finalHeight, Span.text(time)),
          "Let it be indexed further, or stop earlier with --until");
    }
    return first.get(0).getLong(1);
  }

  private Stretch findStretch(Span span) {
    long end = cut(span.to());
    long first = cut(span.from());
    Map<Long, Long> raised = new HashMap<>();
    String query =
        """
        SELECT height, latest FROM (
            SELECT height, time, max(time) OVER (ORDER BY height ROWS UNBOUNDED PRECEDING) AS latest
            FROM _blocks WHERE height >= %d AND height < %d AND %s)
        WHERE latest > time
        """;
    try (RowReader rows = stream(query.formatted(first, end, CANONICAL), Map.of())) {
      while (rows.hasRow()) {
        raised.put(rows.int64(), rows.int64());
      }
    }
    return new Stretch(first, end, raised);
  }
}
