package io.chaintally.prices;

import io.chaintally.files.Column;
import io.chaintally.files.Sheet;
import io.chaintally.schemas.Failure;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;

/** Prices in a CSV file: a day and a price on each row. */
public final class PriceFile {
  private static final Column DAY =
      Column.required("day", "date", "time", "timestamp", "snapped at");
  private static final Column ASSET = Column.optional("asset");
  private static final Column CURRENCY = Column.optional("currency");

  private PriceFile() {}

  /** The rows of this pair. A file without the columns asset and currency has no others. */
  public static PriceSeries read(Path file, Pair pair) {
    Column price = Column.required("price", "price " + pair.currency(), "vwap", "close");
    Map<LocalDate, BigDecimal> days = new HashMap<>();
    Map<LocalDate, Integer> lines = new HashMap<>();
    for (Sheet.Row row : rowsOf(pair, Sheet.read(file, DAY, price, ASSET, CURRENCY))) {
      LocalDate day = row.parsed(DAY, any -> Days.checked(row.day(DAY)));
      BigDecimal value = row.parsed(price, any -> PriceSeries.checked(row.decimal(price)));
      BigDecimal earlier = days.put(day, value);
      if (earlier != null && earlier.compareTo(value) != 0) {
        throw row.failure(
            "%s has another price in line %d".formatted(day, lines.get(day)),
            "Keep one row for each day");
      }
      lines.put(day, row.line());
    }
    if (days.isEmpty()) {
      throw new Failure(
          "%s has no price of %s".formatted(file, pair), "Check the file and the pair");
    }
    return PriceSeries.of(pair, days);
  }

  private static Iterable<Sheet.Row> rowsOf(Pair pair, Sheet sheet) {
    return sheet.rows().stream()
        .filter(row -> !sheet.has(ASSET) || row.parsed(ASSET, Pair::name).equals(pair.asset()))
        .filter(
            row -> !sheet.has(CURRENCY) || row.parsed(CURRENCY, Pair::name).equals(pair.currency()))
        .toList();
  }
}
