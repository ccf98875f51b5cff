package io.chaintally.points.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.GenericRecord;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import io.chaintally.points.Standing;
import io.chaintally.points.sql.RowReader;
import io.chaintally.points.sql.RowWriter;
import io.chaintally.points.sql.Sql;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One programme's batches in ClickHouse. */
public final class BatchStore {
  /** No network can have this name. */
  public static final String DATABASE = "_points";

  private static final List<String> RUN_TABLES =
      List.of("holdings", "referrals", "corrections", "links", "standings", "tree");
  private static final String DURABLE =
      "fsync_after_insert = 1, fsync_part_directory = 1, min_compressed_bytes_to_fsync_after_merge = 1";

  private final Sql sql;
  private final String programme;

  public BatchStore(Client clickHouse, String programme) {
    sql = new Sql(clickHouse, DATABASE);
    this.programme = programme;
  }

  /** The newest batch, published or not. */
  public @Nullable Attempt newest() {
    return Iterables.getFirst(attempts("true", 1), null);
  }

  public @Nullable Attempt lastPublished() {
    return Iterables.getFirst(attempts(Attempt.PUBLISHED, 1), null);
  }

  public @Nullable Attempt published(int number) {
    return Iterables.getFirst(attempts(Attempt.PUBLISHED + " AND number = " + number, 1), null);
  }

  /** In the order of rank. */
  public List<Standing> standings(Attempt attempt) {
    List<Standing> standings = new ArrayList<>();
    try (RowReader rows =
        read("address, points", "standings", attempt, "ORDER BY rank", Map.of())) {
      while (rows.hasRow()) {
        standings.add(new Standing(rows.text(), rows.decimal()));
      }
    }
    requireAll(standings.size(), requireNonNull(attempt.batch().totals()).accounts(), attempt);
    return standings;
  }

  void create() {
    if (exists()) {
      return;
    }
    sql.client().queryAll("CREATE DATABASE IF NOT EXISTS " + DATABASE);
    try {
      String script = Resources.toString(Resources.getResource(getClass(), "tables.sql"), UTF_8);
      for (String statement : Splitter.onPattern(";\\R").omitEmptyStrings().split(script)) {
        sql.rows(statement.replace("$durable", DURABLE), Map.of());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** From the server's clock, so that two processes do not get the same. */
  long newRun() {
    String query =
        "SELECT greatest(toUInt64(toUnixTimestamp64Micro(now64(6))), max(run) + 1) FROM batches";
    return sql.rows(query, Map.of()).get(0).getLong(1);
  }

  RowWriter into(String table) {
    return sql.into(table);
  }

  RowReader read(
      String columns, String table, Attempt attempt, String rest, Map<String, Object> parameters) {
    return sql.stream(
        "SELECT %s FROM %s WHERE run = %d %s".formatted(columns, table, attempt.run(), rest),
        parameters);
  }

  static void requireAll(long found, long stored, Attempt attempt) {
    if (found != stored) {
      throw new Failure(
          "The rows of batch %d are no longer all kept".formatted(attempt.batch().number()),
          "Work its points out again: export with --until, or run a batch with --recompute");
    }
  }

  /** The row with the greatest step stands for its run. */
  void save(Attempt attempt, long step) {
    Batch batch = attempt.batch();
    RowWriter row = into("batches").text(programme).int64(attempt.run()).int64(step);
    row.int64(batch.number()).text(batch.state().toString()).text(attempt.json()).flush();
  }

  /**
   * Drops the rows of every earlier run but the newest published ones. An earlier run that is still
   * at work has been overtaken, and will not be read.
   */
  void dropBefore(long run, int keep) {
    List<Long> kept = Lists.transform(attempts(Attempt.PUBLISHED, keep), Attempt::run);
    String query =
        """
        SELECT DISTINCT toUInt64(partition) FROM system.parts
        WHERE database = currentDatabase() AND table != 'batches' AND active
            AND partition IN (SELECT toString(run) FROM batches WHERE programme = {programme:String} AND run < %d)
        """;
    for (GenericRecord row : sql.rows(query.formatted(run), Map.of("programme", programme))) {
      if (!kept.contains(row.getLong(1))) {
        drop(row.getLong(1));
      }
    }
  }

  void drop(long run) {
    RUN_TABLES.forEach(
        table -> sql.rows("ALTER TABLE %s DROP PARTITION %d".formatted(table, run), Map.of()));
  }

  private boolean exists() {
    return sql.client()
        .queryAll("EXISTS TABLE %s.batches".formatted(DATABASE))
        .get(0)
        .getBoolean(1);
  }

  private List<Attempt> attempts(String condition, int limit) {
    return exists()
        ? sql
            .rows(Attempt.NEWEST.formatted(condition, limit), Map.of("programme", programme))
            .stream()
            .map(row -> Attempt.parse(row.getString(1)))
            .toList()
        : List.of();
  }
}
