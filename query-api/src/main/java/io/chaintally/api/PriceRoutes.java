package io.chaintally.api;

import static io.chaintally.api.Feature.PRICES;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.clickhouse.client.api.Client;
import com.google.common.collect.Lists;
import io.chaintally.prices.Days;
import io.chaintally.prices.Pair;
import io.chaintally.prices.StoredPrices;
import io.chaintally.schemas.Topics;
import io.javalin.http.Context;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** The stored prices, which belong to no network. */
public final class PriceRoutes {
  private static final String PREFIX = "/api/v1/prices";

  /**
   * @param missing how many days between the first and the last have no price
   */
  record PricedPair(
      String asset, String currency, String first, String last, long days, long missing) {}

  record PricedPairs(List<PricedPair> data) {}

  record DayPrice(
      String day, @Nullable String price, @Nullable String source, @Nullable Integer revision) {}

  record DayPrices(List<DayPrice> data) {}

  private final Networks networks;
  private final Database kept;

  public PriceRoutes(Networks networks, Client clickHouse) {
    this.networks = networks;
    kept = new Database(clickHouse, Topics.KEPT);
  }

  public List<Route> all() {
    return List.of(
        Route.outside(PRICES, PREFIX, "The pairs that have prices")
            .gives(Route.JSON, PricedPairs.class)
            .raw(this::pairs),
        Route.outside(
                PRICES,
                PREFIX + "/{asset}/{currency}",
                "A pair's price on each UTC day, null where it has none")
            .takes(
                Parameter.text("asset", "Such as BTC."),
                Parameter.text("currency", "Such as EUR."),
                Parameter.text("from", "The first day. Default: the first with a price."),
                Parameter.text("to", "The last day. Default: the last with a price."))
            .gives(Route.JSON, DayPrices.class)
            .raw(this::days));
  }

  private void pairs(Context context) {
    networks.requireStarted();
    Parameters.refuseOthers(context, List.of());
    String sql =
        """
        SELECT asset, currency, toString(min(day)) AS first, toString(max(day)) AS last,
            count() AS days, max(day) - min(day) + 1 - days AS missing
        FROM prices GROUP BY asset, currency ORDER BY asset, currency
        """;
    Json.send(
        context,
        new PricedPairs(
            Lists.transform(
                kept.rows(sql, Map.of()),
                row ->
                    new PricedPair(
                        row.text("asset"),
                        row.text("currency"),
                        row.text("first"),
                        row.text("last"),
                        row.number("days"),
                        row.number("missing")))));
  }

  private void days(Context context) {
    networks.requireStarted();
    Parameters.refuseOthers(context, List.of("from", "to"));
    Pair pair =
        requireNonNull(
            Parameters.parsed(
                "asset or currency",
                context.pathParam("asset") + "/" + context.pathParam("currency"),
                Pair::parse));
    LocalDate from = Parameters.parsed("from", context.queryParam("from"), Days::parse);
    LocalDate to = Parameters.parsed("to", context.queryParam("to"), Days::parse);
    if (from != null && to != null && to.isBefore(from)) {
      throw Problem.badParameter("to", "it is before from");
    }
    NavigableMap<LocalDate, StoredPrices.Day> days =
        new StoredPrices((sql, values) -> Lists.transform(kept.rows(sql, values), Row::record))
            .days(pair);
    if (days.isEmpty()) {
      throw Problem.notFound("No price of %s is stored.".formatted(pair));
    }
    // A day that was named is in the answer, even if it lies beyond all prices.
    LocalDate first =
        requireNonNullElse(from, to != null && to.isBefore(days.firstKey()) ? to : days.firstKey());
    LocalDate last = requireNonNullElse(to, first.isAfter(days.lastKey()) ? first : days.lastKey());
    Json.send(
        context,
        new DayPrices(
            first.datesUntil(last.plusDays(1)).map(day -> shown(day, days.get(day))).toList()));
  }

  private static DayPrice shown(LocalDate day, StoredPrices.@Nullable Day stored) {
    return stored == null
        ? new DayPrice(day.toString(), null, null, null)
        : new DayPrice(
            day.toString(), stored.price().toPlainString(), stored.source(), stored.revision());
  }
}
