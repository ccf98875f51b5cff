package io.chaintally.api.server;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.api.Budget;
import io.chaintally.api.Metrics;
import io.chaintally.api.Problem;
import io.github.bucket4j.Bucket;
import io.javalin.http.Context;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.server.Request;

/** Shares the server out among its clients. What a request takes is returned when it ends. */
final class Throttle {
  /** Of Jetty's 250 threads. The rest are left for cached answers, exports and health. */
  private static final int MAX_UNCACHED_REQUESTS = 128;

  private static final int MAX_CLIENTS = 100_000;
  private static final int UNLIMITED = Integer.MAX_VALUE;

  private record Allowance(Bucket rate, Budget.Caps caps) {}

  private final Limits limits;
  private final Clients clients;
  private final Semaphore queries;
  private final Budget.Caps shared;
  private final Places requests;
  private final Places exports;
  private final Places streams;
  private final Cache<String, Allowance> allowances =
      Caffeine.newBuilder()
          .maximumSize(MAX_CLIENTS)
          .expireAfterAccess(Duration.ofMinutes(1))
          .build();

  Throttle(Limits limits, Clients clients, Metrics metrics) {
    this.limits = limits;
    this.clients = clients;
    queries = new Semaphore(limits.queries(), true);
    shared = new Budget.Caps(new Semaphore(MAX_UNCACHED_REQUESTS), List.of(queries));
    Limits.PerClient each = limits.perClient();
    int atOnce = each == null ? UNLIMITED : each.concurrency();
    requests = new Places("requests", atOnce, UNLIMITED);
    streams = new Places("streams of events", atOnce, limits.listeners());
    exports =
        new Places("exports", each == null ? UNLIMITED : half(limits.exports()), limits.exports());
    metrics.collect(this::collect);
  }

  /** Returns the caps on its queries. */
  Budget.Caps admitRequest(Context context) {
    String client = clientOf(context);
    context.attribute(Clients.ATTRIBUTE, client);
    Budget.Caps caps = charge(client);
    take(requests, client, context);
    return caps;
  }

  void admitExport(Context context) {
    String client = clientOf(context);
    charge(client);
    take(exports, client, context);
  }

  void admitStream(Context context) {
    String client = clientOf(context);
    charge(client);
    take(streams, client, context);
  }

  @CanIgnoreReturnValue
  private Budget.Caps charge(String client) {
    Limits.PerClient each = limits.perClient();
    if (each == null) {
      return shared;
    }
    Allowance allowance = allowances.get(client, absent -> allowance(each.rate()));
    if (!allowance.rate().tryConsume(1)) {
      throw Problem.throttled(
          "A client may send %d requests a second. Slow down.".formatted(each.rate()));
    }
    return allowance.caps();
  }

  /** With half the queries at most, one client's slow ones do not hold up everyone else's. */
  private Allowance allowance(int rate) {
    return new Allowance(
        Bucket.builder()
            .withNanosecondPrecision()
            .addLimit(limit -> limit.capacity(rate).refillGreedy(rate, Duration.ofSeconds(1)))
            .build(),
        new Budget.Caps(
            shared.requests(), List.of(new Semaphore(half(limits.queries()), true), queries)));
  }

  private String clientOf(Context context) {
    InetSocketAddress peer =
        (InetSocketAddress) jetty(context).getConnectionMetaData().getRemoteSocketAddress();
    return clients.name(
        peer.getAddress(),
        String.join(",", Collections.list(context.req().getHeaders("X-Forwarded-For"))));
  }

  private void collect(Metrics.Values values) {
    Map.of("request", requests, "export", exports, "events", streams)
        .forEach(
            (kind, places) ->
                values
                    .with("kind", kind)
                    .gauge("http.open", places.taken(), "Requests that have not ended"));
    values.gauge(
        "http.queries",
        limits.queries() - queries.availablePermits(),
        "Queries that run for requests");
  }

  private static void take(Places places, String client, Context context) {
    places.take(client);
    Request.addCompletionListener(jetty(context), failure -> places.leave(client));
  }

  private static Request jetty(Context context) {
    return ServletContextRequest.getServletContextRequest(context.req());
  }

  private static int half(int all) {
    return Math.max(1, all / 2);
  }
}
