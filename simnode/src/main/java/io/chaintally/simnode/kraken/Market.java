package io.chaintally.simnode.kraken;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;

/**
 * One pair's seeded trades. A day's follow from the seed and the date alone.
 *
 * @param name as Kraken takes it, such as XBTEUR
 * @param listed the first day with trades
 * @param tradesOn how many each later day has, below a million
 */
public record Market(String name, long seed, LocalDate listed, ToIntFunction<LocalDate> tradesOn) {
  private static final long DAY_NANOS = TimeUnit.DAYS.toNanos(1);
  private static final int PRICE_DECIMALS = 5;

  record Trade(long id, long nanos, BigDecimal price, BigDecimal volume) {}

  /** With ten trades a day since 2013-09-10. */
  public static Market of(String name) {
    return new Market(name, name.hashCode(), LocalDate.of(2013, 9, 10), day -> 10);
  }

  /** The day's mean by volume as its candle has it. The day must have a trade. */
  public BigDecimal candleMean(LocalDate day) {
    return exactMean(day).setScale(PRICE_DECIMALS, RoundingMode.DOWN);
  }

  /** The same to 34 digits. */
  public BigDecimal exactMean(LocalDate day) {
    List<Trade> trades = trades(day);
    return trades.stream()
        .map(trade -> trade.price().multiply(trade.volume()))
        .reduce(BigDecimal.ZERO, BigDecimal::add)
        .divide(volume(trades), MathContext.DECIMAL128);
  }

  /** The price of the day's last trade. */
  public BigDecimal close(LocalDate day) {
    List<Trade> trades = trades(day);
    return trades.get(trades.size() - 1).price();
  }

  static BigDecimal volume(List<Trade> trades) {
    return trades.stream().map(Trade::volume).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /** The first is at midnight exactly, and they come in threes that share an instant. */
  List<Trade> trades(LocalDate day) {
    int count = day.isBefore(listed) ? 0 : tradesOn.applyAsInt(day);
    Random random = new Random(seed * 100_003 + day.toEpochDay());
    long start = TimeUnit.SECONDS.toNanos(day.atStartOfDay().toEpochSecond(ZoneOffset.UTC));
    long level = 2_000_000_000L + random.nextInt(1_000_000_000);
    List<Trade> trades = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      trades.add(
          new Trade(
              day.toEpochDay() * 1_000_000 + i,
              start + DAY_NANOS / count * (i - i % 3),
              BigDecimal.valueOf(level + random.nextInt(100_000_000), PRICE_DECIMALS),
              BigDecimal.valueOf(1L + random.nextInt(300_000_000), 8)));
    }
    return trades;
  }
}
