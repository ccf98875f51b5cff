package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import com.clickhouse.client.api.query.GenericRecord;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row of a query's result. */
public record Row(GenericRecord record) {
  public String text(String column) {
    return requireNonNull(textOrNull(column));
  }

  public @Nullable String textOrNull(String column) {
    return record.hasValue(column) ? record.getString(column) : null;
  }

  public long number(String column) {
    return record.getLong(column);
  }

  public @Nullable Long numberOrNull(String column) {
    return record.hasValue(column) ? record.getLong(column) : null;
  }

  public double decimal(String column) {
    return record.getDouble(column);
  }

  public boolean flag(String column) {
    return record.getBoolean(column);
  }

  /** As decimal text. */
  public @Nullable String amount(String column) {
    return record.hasValue(column) ? record.getBigInteger(column).toString() : null;
  }

  public Instant time(String column) {
    return record.getInstant(column);
  }

  public List<String> texts(String column) {
    return record.getList(column);
  }
}
