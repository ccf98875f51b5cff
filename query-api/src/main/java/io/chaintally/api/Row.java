package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import com.clickhouse.client.api.query.GenericRecord;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row of a query's result. */
record Row(GenericRecord record) {
  String text(String column) {
    return requireNonNull(textOrNull(column));
  }

  @Nullable String textOrNull(String column) {
    return record.hasValue(column) ? record.getString(column) : null;
  }

  long number(String column) {
    return record.getLong(column);
  }

  @Nullable Long numberOrNull(String column) {
    return record.hasValue(column) ? record.getLong(column) : null;
  }

  double decimal(String column) {
    return record.getDouble(column);
  }

  boolean flag(String column) {
    return record.getBoolean(column);
  }

  /** As decimal text. */
  @Nullable String amount(String column) {
    return record.hasValue(column) ? record.getBigInteger(column).toString() : null;
  }

  Instant time(String column) {
    return record.getInstant(column);
  }

  List<String> texts(String column) {
    return record.getList(column);
  }
}
