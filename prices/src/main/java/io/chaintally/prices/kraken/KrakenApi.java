package io.chaintally.prices.kraken;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.files.Text;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RestClient;
import io.chaintally.ingest.rpc.RestReply;
import io.chaintally.prices.Pair;
import io.chaintally.schemas.Failure;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The two public routes that are used. An answer of another shape is asked for again. */
final class KrakenApi implements AutoCloseable {
  static final long DAY_SECONDS = 86_400;

  /** A day. Its mean is zero if nothing was traded. */
  record Candle(BigDecimal close, BigDecimal mean, BigDecimal volume) {}

  /**
   * @param id null in the form of answers that Kraken gave before it numbered trades
   */
  record Trade(BigDecimal price, BigDecimal volume, LocalDate day, @Nullable Long id) {}

  /**
   * @param last the time of the last trade, in nanoseconds
   */
  record Trades(List<Trade> trades, long last) {}

  private static final Map<String, String> OWN_NAMES = Map.of("BTC", "XBT", "DOGE", "XDG");
  private static final Pattern DECIMAL = Pattern.compile("\\d{1,30}(\\.\\d{1,30})?");
  private static final Pattern BUSY =
      Pattern.compile("Too many requests|Rate limit|Temporary lockout|EService:");

  /** Kraken says so with HTTP 200, and wants a longer rest than the pool gives a faulty node. */
  private static final class Busy extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Busy(String errors) {
      super(errors);
    }
  }

  private final RestClient rest;
  private final Retry whileBusy;

  KrakenApi(List<Provider> providers) {
    boolean isLocal = providers.stream().allMatch(Provider::isLocal);
    rest = new RestClient(providers, isLocal ? null : 1, "Authorization", "");
    whileBusy =
        Retry.of(
            "kraken",
            RetryConfig.custom()
                .maxAttempts(7)
                .retryExceptions(Busy.class)
                .intervalFunction(
                    IntervalFunction.ofExponentialBackoff(Provider.pollInterval(providers), 2))
                .build());
  }

  /** Up to 720 days. The last is the one that has not ended. */
  NavigableMap<LocalDate, Candle> candles(Pair pair) {
    return ask(
        pair,
        "OHLC?interval=1440",
        (rows, last) -> {
          NavigableMap<LocalDate, Candle> candles = new TreeMap<>();
          for (JsonNode row : rows) {
            require(row.path(0).isIntegralNumber() && row.path(0).asLong() % DAY_SECONDS == 0);
            Candle candle =
                new Candle(decimal(row.path(4)), decimal(row.path(5)), decimal(row.path(6)));
            require(candles.put(day(row.path(0)), candle) == null);
          }
          require(!candles.isEmpty());
          return candles;
        });
  }

  /** Up to 1000 trades after a time in nanoseconds, the earliest first. */
  Trades trades(Pair pair, long after) {
    return ask(
        pair,
        "Trades?since=" + after,
        (rows, last) -> {
          List<Trade> trades = new ArrayList<>();
          for (JsonNode row : rows) {
            trades.add(
                new Trade(
                    decimal(row.path(0)),
                    decimal(row.path(1)),
                    day(row.path(2)),
                    row.path(6).isIntegralNumber() ? row.path(6).asLong() : null));
          }
          require(trades.isEmpty() || last.asLong() >= after);
          return new Trades(trades, last.asLong());
        });
  }

  @Override
  public void close() {
    rest.close();
  }

  private <T> T ask(Pair pair, String route, BiFunction<JsonNode, JsonNode, T> reader) {
    String path =
        "/0/public/%s&pair=%s%s".formatted(route, name(pair.asset()), name(pair.currency()));
    try {
      return whileBusy.executeSupplier(() -> rest.get(path, reply -> read(pair, reply, reader)));
    } catch (Busy | NodeException e) {
      throw new Failure(
          "Kraken gave no prices of %s: %s".formatted(pair, e.getMessage()), "Try again later", e);
    }
  }

  private static <T> T read(Pair pair, RestReply reply, BiFunction<JsonNode, JsonNode, T> reader) {
    JsonNode answer = reply.json();
    for (JsonNode entry : answer.path("error")) {
      String error = Text.harmless(Text.shortened(entry.asText()));
      if (BUSY.matcher(error).find()) {
        throw new Busy(error);
      } else if (error.contains("asset pair")) {
        throw new Failure(
            "Kraken does not trade " + pair,
            "Check both names on its list of markets, or take the prices from a file");
      } else if (!error.startsWith("W")) {
        throw new NodeException(error);
      }
    }
    // The rows are under Kraken's own name for the pair, such as XXBTZEUR.
    List<JsonNode> lists = answer.path("result").valueStream().filter(JsonNode::isArray).toList();
    require(lists.size() == 1);
    return reader.apply(lists.get(0), answer.path("result").path("last"));
  }

  private static String name(String common) {
    return OWN_NAMES.getOrDefault(common, common);
  }

  private static BigDecimal decimal(JsonNode text) {
    require(text.isTextual() && DECIMAL.matcher(text.asText()).matches());
    return new BigDecimal(text.asText());
  }

  private static LocalDate day(JsonNode seconds) {
    require(seconds.isNumber() && seconds.asLong() > 0 && seconds.asLong() < 1L << 32);
    return LocalDate.ofEpochDay(seconds.asLong() / DAY_SECONDS);
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new NodeException("the answer is not in the form of Kraken's API");
    }
  }
}
