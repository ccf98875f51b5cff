package io.chaintally.prices;

import com.clickhouse.client.api.Client;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;

/** Reads the prices that ClickHouse keeps. Any login that may read will do. */
public record StoredPrices(Client clickHouse) {
  /** Every stored day of a pair, which may be none. */
  public PriceSeries read(Pair pair) {
    Map<LocalDate, BigDecimal> days = new HashMap<>();
    clickHouse
        .queryAll(
            """
            SELECT toString(day), toString(price) FROM kept.prices
            WHERE asset = {asset:String} AND currency = {currency:String}
            """,
            Map.of("asset", pair.asset(), "currency", pair.currency()))
        .forEach(
            row -> days.put(LocalDate.parse(row.getString(1)), new BigDecimal(row.getString(2))));
    return PriceSeries.of(pair, days);
  }
}
