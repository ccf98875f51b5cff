package io.chaintally.app.prices;

import com.clickhouse.client.api.Client;
import io.chaintally.api.Metrics;
import io.chaintally.app.Trouble;
import io.chaintally.app.embedded.Services;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.prices.Days;
import io.chaintally.prices.Pair;
import io.chaintally.prices.PriceSeries;
import io.chaintally.prices.kraken.Kraken;
import io.chaintally.schemas.LoopService;
import io.chaintally.schemas.Topics;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes each day's prices from Kraken once the day has ended. Indexing never waits for it. */
public final class PriceUpdater extends LoopService {
  private static final Logger LOG = LoggerFactory.getLogger(PriceUpdater.class);
  private static final Duration CHECK = Duration.ofMinutes(1);
  private static final Duration AFTER_ERROR = Duration.ofMinutes(5);

  /** Which prices, from which day on. */
  public record Settings(List<Provider> providers, List<Pair> pairs, LocalDate first) {}

  private final Services services;
  private final Settings settings;
  private final Clock clock;
  private final Map<Pair, Boolean> failed = new ConcurrentHashMap<>();

  /** Earlier days have been asked for, and those without a price had no trade. */
  private final Map<Pair, LocalDate> firstOpenDays = new HashMap<>();

  /** The newest day that every pair has a price of. */
  private @Nullable LocalDate complete;

  public PriceUpdater(Services services, Settings settings, Clock utc) {
    this.services = services;
    this.settings = settings;
    clock = utc;
  }

  @Override
  protected String serviceName() {
    return "Fetching prices";
  }

  @Override
  protected void loop() throws InterruptedException {
    while (isRunning()) {
      String problem = fetchWhatIsDue();
      if (isRunning()) {
        setProblem(problem);
        Thread.sleep((problem == null ? CHECK : AFTER_ERROR).toMillis());
      }
    }
  }

  /** Returns what went wrong, if anything did. */
  public @Nullable String fetchWhatIsDue() throws InterruptedException {
    LocalDate yesterday = LocalDate.now(clock).minusDays(1);
    if (yesterday.equals(complete)) {
      return null;
    }
    String problem = null;
    boolean hasAll = true;
    try (Client clickHouse = services.writer().connect();
        Kraken kraken = new Kraken(settings.providers());
        PriceBook book = new PriceBook(services.topics(Topics.KEPT, 1), clickHouse)) {
      for (Pair pair : settings.pairs()) {
        try {
          LocalDate first = firstOpenDays.getOrDefault(pair, settings.first());
          book.fetch(kraken, pair, first, yesterday, PriceUpdater::log);
          firstOpenDays.put(pair, first.isAfter(yesterday) ? first : yesterday);
          hasAll &= book.missing(pair, yesterday, yesterday).isEmpty();
          failed.put(pair, false);
        } catch (RuntimeException e) {
          problem = "The prices of %s are not up to date. %s".formatted(pair, Trouble.explain(e));
          failed.put(pair, true);
        }
      }
    } catch (ExecutionException | RuntimeException e) {
      problem = "Prices are not up to date. " + Trouble.explain(e);
      settings.pairs().forEach(pair -> failed.put(pair, true));
    }
    complete = problem == null && hasAll ? yesterday : null;
    return problem;
  }

  public void collect(Metrics.Values values) {
    failed.forEach(
        (pair, last) ->
            values
                .with("pair", pair.toString())
                .flag("prices.failed", last, "1 if the last try to fetch them failed"));
  }

  private static void log(PriceSeries part) {
    LOG.info("{}: stored Kraken's prices of {}.", part.pair(), Days.ranges(part.days().keySet()));
  }
}
