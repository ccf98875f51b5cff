package io.chaintally.prices;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.GenericRecord;
import com.google.common.collect.Maps;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiFunction;

/**
 * Reads the prices that ClickHouse keeps. Any login that may read will do.
 *
 * @param queries runs a query with its parameters
 */
public record StoredPrices(BiFunction<String, Map<String, Object>, List<GenericRecord>> queries) {
  /**
   * One day's price.
   *
   * @param revision how often it was corrected
   */
  public record Day(BigDecimal price, String source, int revision) {}

  public StoredPrices(Client clickHouse) {
    this(clickHouse::queryAll);
  }

  /** Every stored day of a pair, which may be none. */
  public PriceSeries read(Pair pair) {
    return PriceSeries.of(pair, Maps.transformValues(days(pair), Day::price));
  }

  public NavigableMap<LocalDate, Day> days(Pair pair) {
    NavigableMap<LocalDate, Day> days = new TreeMap<>();
    String sql =
        """
        SELECT toString(day), toString(price), source, revision FROM kept.prices
        WHERE asset = {asset:String} AND currency = {currency:String}
        """;
    for (GenericRecord row :
        queries.apply(sql, Map.of("asset", pair.asset(), "currency", pair.currency()))) {
      days.put(
          LocalDate.parse(row.getString(1)),
          new Day(new BigDecimal(row.getString(2)), row.getString(3), (int) row.getLong(4)));
    }
    return days;
  }
}
