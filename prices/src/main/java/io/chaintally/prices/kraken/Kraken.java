package io.chaintally.prices.kraken;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.chaintally.ingest.rpc.Provider;
import io.chaintally.prices.Pair;
import io.chaintally.prices.PriceSeries;
import io.chaintally.prices.kraken.KrakenApi.Candle;
import io.chaintally.prices.kraken.KrakenApi.Trade;
import io.chaintally.schemas.Failure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Prices from Kraken. A day's price is the mean of its trades, weighted by volume, so a day has one
 * only once it has ended, and only if it had a trade. Any fault is a {@link Failure}.
 *
 * <p>A module that uses this class needs its own dependency on {@code ingest}.
 */
public final class Kraken implements AutoCloseable {
  public static final String URL = "https://api.kraken.com";

  /** How far back one request reaches, with a margin: Kraken has 720 candles, with today's. */
  public static final int RECENT_DAYS = 700;

  private static final MathContext MEAN = new MathContext(12, RoundingMode.HALF_EVEN);

  /**
   * @param next the first later day that had a trade, or null if none has
   */
  private record TradedDay(@Nullable BigDecimal mean, @Nullable LocalDate next) {}

  private final KrakenApi api;

  /** Asks nothing yet. Providers on other machines get one request a second between them. */
  public Kraken(List<Provider> providers) {
    api = new KrakenApi(providers);
  }

  /** The prices of those of the days that have one. */
  public PriceSeries fetch(Pair pair, Collection<LocalDate> days) {
    Map<LocalDate, BigDecimal> prices = new HashMap<>();
    fetch(pair, days, part -> prices.putAll(part.days()));
    return PriceSeries.of(pair, prices);
  }

  /**
   * The same in parts, so that a fault loses little. The last 720 days come first, from one
   * request. Each older day then takes a request for every 1000 of its trades.
   */
  public void fetch(Pair pair, Collection<LocalDate> days, Consumer<PriceSeries> parts) {
    if (days.isEmpty()) {
      return;
    }
    NavigableSet<LocalDate> wanted = new TreeSet<>(days);
    NavigableMap<LocalDate, Candle> candles = api.candles(pair);
    Map<LocalDate, BigDecimal> recent = new HashMap<>();
    candles
        .headMap(candles.lastKey())
        .forEach(
            (day, candle) -> {
              if (wanted.contains(day) && candle.volume().signum() * candle.mean().signum() > 0) {
                recent.put(day, candle.mean());
              }
            });
    if (!recent.isEmpty()) {
      parts.accept(PriceSeries.of(pair, recent));
    }
    LocalDate day = wanted.first();
    while (day != null && day.isBefore(candles.firstKey())) {
      TradedDay traded = traded(pair, day);
      if (traded.mean() != null) {
        parts.accept(PriceSeries.of(pair, Map.of(day, traded.mean())));
      }
      day = traded.next() == null ? null : wanted.ceiling(traded.next());
    }
  }

  /** The price of the newest trade. It is no day's price, and changes all the time. */
  public Optional<BigDecimal> latest(Pair pair) {
    return Optional.of(api.candles(pair).lastEntry().getValue().close())
        .filter(close -> close.signum() > 0)
        .map(PriceSeries::checked);
  }

  @Override
  public void close() {
    api.close();
  }

  private TradedDay traded(Pair pair, LocalDate day) {
    BigDecimal value = BigDecimal.ZERO;
    BigDecimal volume = BigDecimal.ZERO;
    Set<Long> seen = new HashSet<>();
    long after = SECONDS.toNanos(day.toEpochDay() * KrakenApi.DAY_SECONDS) - 1;
    while (true) {
      KrakenApi.Trades page = api.trades(pair, after);
      if (page.trades().isEmpty() && volume.signum() == 0) {
        return new TradedDay(null, null);
      }
      boolean numbered = true;
      for (Trade trade : page.trades()) {
        if (trade.day().isAfter(day)) {
          return new TradedDay(
              value.signum() == 0 ? null : value.divide(volume, MEAN), trade.day());
        }
        numbered &= trade.id() != null;
        if (trade.day().equals(day) && (trade.id() == null || seen.add(trade.id()))) {
          value = value.add(trade.price().multiply(trade.volume()));
          volume = volume.add(trade.volume());
        }
      }
      // A page can end among trades of one instant. Their ids tell which are new on the next.
      long next = numbered ? page.last() - 1 : page.last();
      // Only a later trade proves that the day's have all been seen.
      if (page.trades().isEmpty() || next <= after) {
        throw new Failure(
            "Kraken's trades of %s break off within %s".formatted(pair, day),
            "Try again later, or take that day's price from a file");
      }
      after = next;
    }
  }
}
