package io.chaintally.wallet.report;

import static java.util.Objects.requireNonNull;

import io.chaintally.ingest.rpc.Provider;
import io.chaintally.prices.Pair;
import io.chaintally.prices.PriceSeries;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where the user takes an asset's prices from. It has one of the three sources.
 *
 * @param days by date, as read from a file or an index
 * @param kraken the URL of Kraken's API
 */
public record Quote(
    Pair pair,
    @Nullable BigDecimal constant,
    @Nullable Map<String, BigDecimal> days,
    @Nullable String kraken) {

  public static Quote ofConstant(Pair pair, BigDecimal price) {
    return new Quote(pair, PriceSeries.checked(price), null, null);
  }

  public static Quote ofDays(PriceSeries series) {
    Map<String, BigDecimal> days = new TreeMap<>();
    series.days().forEach((day, price) -> days.put(day.toString(), price));
    return new Quote(series.pair(), null, days, null);
  }

  public static Quote ofKraken(Pair pair, String url) {
    return new Quote(pair, null, null, url);
  }

  /** Its name among the settings. It goes by the asset's id, since anyone can copy a symbol. */
  public static String setting(String network, String currency, String asset) {
    return settings(network) + currency + " " + asset;
  }

  public static String settings(String network) {
    return "price " + network + " ";
  }

  @Override
  public String toString() {
    return kraken != null
        ? "Kraken at " + new Provider(kraken)
        : days != null
            ? days.size() + " days"
            : "always " + requireNonNull(constant).toPlainString();
  }
}
