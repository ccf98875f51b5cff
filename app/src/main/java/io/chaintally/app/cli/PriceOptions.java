package io.chaintally.app.cli;

import static java.util.Objects.requireNonNullElse;

import io.chaintally.app.prices.PriceUpdater;
import io.chaintally.prices.Pair;
import io.chaintally.prices.kraken.Kraken;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The prices that are kept up to date while a process runs. */
final class PriceOptions {
  @Option(
      names = "--kraken-prices",
      paramLabel = "PAIR",
      split = ",",
      description = "Ask Kraken for each day's price of a pair such as BTC/EUR. Repeats.")
  private List<Pair> pairs = new ArrayList<>();

  @Option(
      names = "--kraken-from",
      paramLabel = "DAY",
      converter = PricesCommand.Day.class,
      description = "The first day of those. Default: " + Kraken.RECENT_DAYS + " days ago.")
  private @Nullable LocalDate first;

  @Mixin private final KrakenOptions kraken = new KrakenOptions();

  /** Null if none are wanted. */
  PriceUpdater.@Nullable Settings settings() {
    Usage.check(first == null || !pairs.isEmpty(), "--kraken-from needs --kraken-prices");
    return pairs.isEmpty()
        ? null
        : new PriceUpdater.Settings(
            kraken.providers(), pairs, requireNonNullElse(first, PricesCommand.firstRecentDay()));
  }
}
