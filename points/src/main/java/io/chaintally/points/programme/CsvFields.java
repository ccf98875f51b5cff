package io.chaintally.points.programme;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.chaintally.files.Column;
import io.chaintally.files.Sheet;
import io.chaintally.schemas.Failure;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** A row of a CSV file. A key is its column's first name. */
record CsvFields(Sheet.Row row, Map<String, Column> columns) implements Fields {
  static List<Fields> read(Location location, Column... columns) {
    Sheet sheet = location.read(columns);
    for (Column column : columns) {
      for (String heading : sheet.has(column) ? List.<String>of() : sheet.otherHeadings()) {
        // Without its date, a row would count from the start.
        if (LevenshteinDistance.getDefaultInstance()
                .apply(heading.toLowerCase(Locale.ROOT), column.name())
            <= 2) {
          throw new Failure(
              "%s has a column %s, and none named %s".formatted(location, heading, column.name()),
              "Rename it");
        }
      }
    }
    Map<String, Column> byName = Maps.uniqueIndex(List.of(columns), Column::name);
    return Lists.transform(sheet.rows(), row -> new CsvFields(row, byName));
  }

  @Override
  public boolean has(String key) {
    return row.has(column(key));
  }

  @Override
  public <T> T parsed(String key, Function<String, T> parser) {
    return row.parsed(column(key), parser);
  }

  @Override
  public BigDecimal decimal(String key) {
    return row.decimal(column(key));
  }

  @Override
  public long time(String key) {
    return row.time(column(key)).getEpochSecond();
  }

  @Override
  public Failure failure(String cause, String remedy) {
    return row.failure(cause, remedy);
  }

  private Column column(String key) {
    return requireNonNull(columns.get(key));
  }
}
