package io.chaintally.ingest.rpc;

import io.chaintally.ingest.NodeException;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps to a rate, asks a busy provider again, and turns to the next one after a failure. */
final class ProviderPool {
  private static final IntervalFunction BACKOFF =
      IntervalFunction.ofExponentialRandomBackoff(Duration.ofMillis(50), 2);

  private final List<Provider> providers;
  private final @Nullable RateLimiter rateLimiter;
  private final AtomicInteger current = new AtomicInteger();
  private final Retry retry =
      Retry.of(
          "rpc",
          RetryConfig.custom()
              .maxAttempts(6)
              .retryExceptions(BusyException.class)
              .intervalBiFunction(
                  (attempt, outcome) ->
                      Math.max(
                          BACKOFF.apply(attempt),
                          ((BusyException) outcome.getLeft()).retryAfter().toMillis()))
              .build());

  ProviderPool(List<Provider> providers, @Nullable Integer callsPerSecond) {
    this.providers = providers;
    rateLimiter =
        callsPerSecond == null
            ? null
            : RateLimiter.of(
                "rpc",
                RateLimiterConfig.custom()
                    .limitForPeriod(callsPerSecond)
                    .limitRefreshPeriod(Duration.ofSeconds(1))
                    .timeoutDuration(Duration.ofHours(1))
                    .build());
  }

  List<Provider> providers() {
    return providers;
  }

  List<ProviderHealth> health() {
    return providers.stream()
        .map(one -> new ProviderHealth(one.toString(), "unchecked", null, 0, 0, 0, 1, 1, 0, null))
        .toList();
  }

  /** Runs an exchange that counts as so many calls. */
  <T> T ask(int calls, Function<Provider, T> exchange) {
    return retry.executeSupplier(() -> askOnce(calls, exchange));
  }

  private <T> T askOnce(int calls, Function<Provider, T> exchange) {
    if (Thread.currentThread().isInterrupted()
        || (rateLimiter != null && !rateLimiter.acquirePermission(calls))) {
      throw new NodeException("interrupted");
    }
    int index = current.get();
    try {
      return exchange.apply(providers.get(index));
    } catch (NodeException e) {
      current.compareAndSet(index, (index + 1) % providers.size());
      throw e;
    }
  }
}
