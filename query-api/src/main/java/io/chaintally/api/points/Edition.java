package io.chaintally.api.points;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import io.chaintally.api.Database;
import io.chaintally.api.Row;
import io.chaintally.points.Days;
import io.chaintally.points.batch.Attempt;
import io.chaintally.points.batch.Batch;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A published batch's rows.
 *
 * @param before the batch before it, whose rows may be gone
 */
public record Edition(Database tables, Attempt attempt, @Nullable Attempt before) {
  int number() {
    return attempt.batch().number();
  }

  String until() {
    return attempt.batch().until();
  }

  Batch.Totals totals() {
    return requireNonNull(attempt.batch().totals());
  }

  /** The query has {@code run} bound. */
  List<Row> rows(String sql, Map<String, Object> parameters) {
    return tables.rows(sql, withRun(attempt, parameters));
  }

  void forEachRow(String sql, Map<String, Object> parameters, Consumer<Row> action) {
    tables.forEachRow(sql, withRun(attempt, parameters), action);
  }

  /** A sum over seconds, as a figure in days with the programme's decimals. */
  String days(BigDecimal overSeconds) {
    return Days.plain(Days.of(overSeconds, attempt.rules().decimals()));
  }

  boolean isKept(Attempt batch) {
    String sql = "SELECT count() AS accounts FROM standings WHERE run = {run:UInt64}";
    return tables.rows(sql, withRun(batch, Map.of())).get(0).number("accounts")
        == requireNonNull(batch.batch().totals()).accounts();
  }

  /**
   * What these accounts had in the batch before, without those that had nothing. Null if it is
   * gone.
   */
  @Nullable Map<String, BigDecimal> pointsBefore(List<String> accounts) {
    if (before == null || accounts.isEmpty()) {
      return Map.of();
    }
    Map<String, BigDecimal> points = new HashMap<>();
    String sql =
        "SELECT address, points FROM standings WHERE run = {run:UInt64} AND address IN "
            + Database.KEYS;
    tables
        .rows(sql, withRun(before, Map.of("keys", String.join(" ", accounts))))
        .forEach(row -> points.put(row.text("address"), new BigDecimal(row.text("points"))));
    return isKept(before) ? points : null;
  }

  static @Nullable String gain(
      String account, BigDecimal points, @Nullable Map<String, BigDecimal> before) {
    return before == null ? null : Days.plain(points.subtract(before.getOrDefault(account, ZERO)));
  }

  private static Map<String, Object> withRun(Attempt batch, Map<String, Object> parameters) {
    return ImmutableMap.<String, Object>builder()
        .putAll(parameters)
        .put("run", batch.run())
        .buildOrThrow();
  }
}
