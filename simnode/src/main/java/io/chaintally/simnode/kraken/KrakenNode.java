package io.chaintally.simnode.kraken;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.kraken.Market.Trade;
import io.javalin.Javalin;
import io.javalin.http.Context;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Serves markets on loopback, as Kraken's routes OHLC (daily candles only) and Trades do. */
public final class KrakenNode implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final int MAX_CANDLES = 720;
  private static final int MAX_TRADES = 1000;
  private static final long DAY_SECONDS = 86_400;

  private final List<Market> markets;
  private final AtomicInteger requests = new AtomicInteger();
  private final Map<Integer, String> scripted = new ConcurrentHashMap<>();
  private final Javalin http;
  private volatile LocalDate today;

  /**
   * Listens on a free port.
   *
   * @param today the day whose candle is not finished
   */
  public KrakenNode(LocalDate today, Market... markets) {
    this.today = today;
    this.markets = List.of(markets);
    http =
        Javalin.create(
                config -> {
                  config.startup.showJavalinBanner = false;
                  config.startup.showOldJavalinVersionWarning = false;
                  config.routes.get("/0/public/OHLC", context -> answer(context, this::candles));
                  config.routes.get("/0/public/Trades", context -> answer(context, this::trades));
                })
            .start(HOST, 0);
  }

  public String url() {
    return "http://" + HOST + ":" + http.port();
  }

  public void setToday(LocalDate day) {
    today = day;
  }

  /** How many arrived so far. */
  public int requests() {
    return requests.get();
  }

  /** Answers the nth request from now with this body, where 1 is the next. */
  public void answerInstead(int nth, String body) {
    scripted.put(requests.get() + nth, body);
  }

  /** A body such as Kraken's for "EGeneral:Too many requests". */
  public static String error(String message) {
    return "{\"error\":[\"" + message + "\"]}";
  }

  @Override
  public void close() {
    http.stop();
  }

  private void answer(Context context, BiFunction<Market, Context, ObjectNode> route) {
    String body = scripted.get(requests.incrementAndGet());
    if (body == null) {
      body =
          markets.stream()
              .filter(market -> market.name().equalsIgnoreCase(context.queryParam("pair")))
              .findFirst()
              .map(market -> Map.of("error", List.of(), "result", route.apply(market, context)))
              .map(answer -> new String(Json.bytes(answer), StandardCharsets.UTF_8))
              .orElse(error("EQuery:Unknown asset pair"));
    }
    context.contentType("application/json").result(body);
  }

  private ObjectNode candles(Market market, Context context) {
    context
        .queryParamAsClass("interval", Integer.class)
        .check(given -> given == 1440, "1440")
        .get();
    ObjectNode result = Json.object();
    ArrayNode rows = result.putArray("X" + market.name());
    String close = "0.0";
    for (LocalDate day : from(today.minusDays(MAX_CANDLES - 1), market).toList()) {
      List<Trade> trades = market.trades(day);
      ArrayNode row = rows.addArray().add(day.toEpochDay() * DAY_SECONDS);
      if (trades.isEmpty()) {
        row.add(close).add(close).add(close).add(close).add("0.0").add("0.00000000").add(0);
        continue;
      }
      List<BigDecimal> prices = trades.stream().map(Trade::price).sorted().toList();
      close = market.close(day).toPlainString();
      row.add(trades.get(0).price().toPlainString())
          .add(prices.get(prices.size() - 1).toPlainString())
          .add(prices.get(0).toPlainString())
          .add(close)
          .add(market.candleMean(day).toPlainString())
          .add(Market.volume(trades).toPlainString())
          .add(trades.size());
    }
    return result.put("last", (today.toEpochDay() - 1) * DAY_SECONDS);
  }

  private ObjectNode trades(Market market, Context context) {
    long since = Long.parseLong(context.queryParam("since"));
    ObjectNode result = Json.object();
    ArrayNode rows = result.putArray("X" + market.name());
    long last = since;
    for (Trade trade :
        from(LocalDate.ofEpochDay(TimeUnit.NANOSECONDS.toDays(since)), market)
            .flatMap(day -> market.trades(day).stream())
            .filter(each -> each.nanos() > since)
            .limit(MAX_TRADES)
            .toList()) {
      last = trade.nanos();
      rows.addArray()
          .add(trade.price().toPlainString())
          .add(trade.volume().toPlainString())
          .add(BigDecimal.valueOf(trade.nanos() / 100, 7))
          .add("b")
          .add("l")
          .add("")
          .add(trade.id());
    }
    return result.put("last", Long.toString(last));
  }

  private Stream<LocalDate> from(LocalDate first, Market market) {
    return (first.isBefore(market.listed()) ? market.listed() : first)
        .datesUntil(today.plusDays(1));
  }
}
