package io.chaintally.ingest.evm.audit;

import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;

/** A run of failed audits, and how long to leave the node and the index alone for it. */
final class Setbacks {
  /** After about half a minute. */
  private static final int FAILURES_TO_GIVE_UP = 6;

  private static final IntervalFunction BACKOFF =
      IntervalFunction.ofExponentialBackoff(Duration.ofSeconds(1), 2, Duration.ofMinutes(10));

  private int failures;
  private boolean hopeless;
  private Duration until = Duration.ZERO;

  /** Returns whether this failure is the one that makes the run hopeless. */
  boolean add(Duration now, boolean definite) {
    until = now.plusMillis(BACKOFF.apply(++failures));
    boolean was = hopeless;
    hopeless |= definite || failures >= FAILURES_TO_GIVE_UP;
    return hopeless && !was;
  }

  void clear() {
    failures = 0;
    hopeless = false;
  }

  /** Audits are still tried now and then, but nobody should wait for them. */
  boolean isHopeless() {
    return hopeless;
  }

  boolean allowAt(Duration now) {
    return now.compareTo(until) >= 0;
  }
}
