package io.chaintally.api;

import static java.util.Objects.requireNonNullElse;

import io.javalin.http.Context;
import io.javalin.http.RequestLogger;
import io.javalin.router.Endpoint;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** Times requests. No label is taken from a request, so a client cannot add series. */
final class HttpMetrics implements RequestLogger {
  private static final String NETWORK = "served-network";
  private static final Duration[] BUCKETS =
      LongStream.of(1, 5, 10, 25, 50, 100, 250, 1000, 5000, 30_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private record Labels(String route, String network, int status) {}

  private final MeterRegistry registry;
  private final Map<Labels, Timer> timers = new ConcurrentHashMap<>();

  HttpMetrics(MeterRegistry registry) {
    this.registry = registry;
  }

  static void label(Context context, Network served) {
    context.attribute(NETWORK, served.name());
  }

  @Override
  public void handle(Context context, Float millis) {
    if (context.req().isAsyncStarted()) {
      // How long a stream of events stayed open says nothing about speed.
      return;
    }
    Endpoint route = context.endpoints().matchedHttpEndpoint();
    Labels labels =
        new Labels(
            route == null ? "unknown" : route.path,
            requireNonNullElse(context.attribute(NETWORK), ""),
            context.statusCode());
    timers.computeIfAbsent(labels, this::timer).record((long) (millis * 1e6), TimeUnit.NANOSECONDS);
  }

  private Timer timer(Labels labels) {
    return Timer.builder("http.requests")
        .description("Answered HTTP requests")
        .tag("route", labels.route())
        .tag("network", labels.network())
        .tag("status", Integer.toString(labels.status()))
        .serviceLevelObjectives(BUCKETS)
        .register(registry);
  }
}
