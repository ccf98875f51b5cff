package io.chaintally.ingest.rpc;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A provider in a pool, and how it has been doing. */
final class Member {
  private static final double WEIGHT_OF_NEWEST = 0.2;
  private static final double FAILING = 0.45;
  private static final Duration PROBE_AFTER = Duration.ofSeconds(3);
  private static final Duration WORTH_WAITING_FOR = Duration.ofSeconds(30);
  private static final CircuitBreakerConfig BREAKER =
      CircuitBreakerConfig.custom()
          .slidingWindowSize(8)
          .minimumNumberOfCalls(4)
          .failureRateThreshold(75)
          .permittedNumberOfCallsInHalfOpenState(1)
          .waitIntervalFunctionInOpenState(
              IntervalFunction.ofExponentialBackoff(
                  Duration.ofMillis(500), 2, Duration.ofSeconds(15)))
          .build();

  /** Whether it serves the pool's chain. */
  enum Standing {
    UNCHECKED,
    FITS,
    WRONG_CHAIN
  }

  private final Provider provider;
  private final String name;
  private final CircuitBreaker breaker;
  private final Limits limits;
  private final Rest rest;
  private final Gaps gaps = new Gaps();

  private volatile Standing standing = Standing.FITS;
  private volatile long reach = Long.MAX_VALUE;
  private volatile boolean behind;
  private @Nullable Double latencyMillis;
  private double failureRate;
  private Deadline probe = Deadline.now();
  private Deadline gone = Deadline.now();
  private int inFlight;
  private long requests;
  private long calls;
  private long failures;
  private long retries;
  private @Nullable String lastError;

  Member(Provider provider, String name, int callsPerSecond) {
    this.provider = provider;
    this.name = name;
    breaker = CircuitBreaker.of(name, BREAKER);
    limits = new Limits(provider.isLocal(), callsPerSecond);
    rest = new Rest(name);
  }

  Provider provider() {
    return provider;
  }

  CircuitBreaker breaker() {
    return breaker;
  }

  Limits limits() {
    return limits;
  }

  Rest rest() {
    return rest;
  }

  Gaps gaps() {
    return gaps;
  }

  Standing standing() {
    return standing;
  }

  void stand(Standing next) {
    standing = next;
  }

  boolean isOnWrongChain() {
    return standing == Standing.WRONG_CHAIN;
  }

  /** The greatest height at which its block is known to be the pool's. */
  long reach() {
    return reach;
  }

  boolean isBehind() {
    return behind;
  }

  void place(long newReach, boolean isBehind) {
    reach = newReach;
    behind = isBehind;
  }

  /** Whether it may be sent anything now, if only a check of its chain. */
  synchronized boolean isAwake() {
    if (!rest.end().hasPassed() || !breaker.tryAcquirePermission()) {
      return false;
    }
    // Only asking for a permission lets an open breaker see that its time is up.
    breaker.releasePermission();
    return true;
  }

  boolean isReady() {
    return standing == Standing.FITS && isAwake();
  }

  /** Whether it is out of service, and has been for too long to hold anything up. */
  synchronized boolean isGone() {
    return isOnWrongChain() || (!isReady() && gone.hasPassed());
  }

  synchronized boolean isFailing() {
    return failureRate > FAILING;
  }

  /** Its figures change only with use, so one that looks bad gets a request now and then. */
  synchronized boolean isDueAProbe() {
    return inFlight == 0 && probe.hasPassed();
  }

  synchronized boolean hasRoomFor(Priority priority) {
    // One slot more for each step in priority, so that a slow backfill holds up nobody.
    int extra =
        switch (priority) {
          case USER -> 2;
          case HEAD -> 1;
          case BACKGROUND -> 0;
        };
    return inFlight < limits.concurrency() + extra;
  }

  synchronized double latencyMillis() {
    return latencyMillis == null ? 0 : latencyMillis;
  }

  /** Roughly how long one more request would take to succeed. */
  synchronized double cost() {
    return (latencyMillis() + 5) * (inFlight + 1) * (1 + 10 * failureRate);
  }

  /** Returns how many are in flight with this one, or 0 if the breaker forbids it. */
  synchronized int begin(int batch, boolean retry) {
    if (!breaker.tryAcquirePermission()) {
      return 0;
    }
    requests++;
    calls += batch;
    retries += retry ? 1 : 0;
    return ++inFlight;
  }

  synchronized void end() {
    inFlight--;
    probe = Deadline.in(PROBE_AFTER);
  }

  synchronized void noteLatency(double millis) {
    latencyMillis = latencyMillis == null ? millis : blend(latencyMillis, millis);
  }

  synchronized void credit() {
    failureRate = blend(failureRate, 0);
    gone = Deadline.in(WORTH_WAITING_FOR);
  }

  synchronized void blame(String why) {
    failureRate = blend(failureRate, 1);
    failures++;
    lastError = why;
  }

  synchronized void noteError(String why) {
    lastError = why;
  }

  synchronized ProviderHealth health() {
    return new ProviderHealth(
        name,
        state(),
        latencyMillis,
        requests,
        calls,
        failures,
        retries,
        limits.batch(),
        limits.concurrency(),
        inFlight,
        lastError);
  }

  @Override
  public String toString() {
    return name;
  }

  private String state() {
    Rest.Reason reason = rest.reason();
    if (isOnWrongChain()) {
      return "wrong-chain";
    } else if (reason != null) {
      return reason.name().toLowerCase(Locale.ROOT);
    } else if (isFailing() || breaker.getState() != CircuitBreaker.State.CLOSED) {
      return "failing";
    } else if (standing == Standing.UNCHECKED || requests == 0) {
      return "unchecked";
    }
    return behind ? "behind" : "ok";
  }

  private static double blend(double average, double newest) {
    return average + WEIGHT_OF_NEWEST * (newest - average);
  }
}
