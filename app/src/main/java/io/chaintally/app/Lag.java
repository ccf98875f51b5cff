package io.chaintally.app;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * For how long the oldest block that is not indexed has been known. Measured so, one tolerance
 * suits fast and slow chains, and an idle chain never lags.
 */
final class Lag {
  /** Times are kept to this share of the lag, so that a backfill of weeks needs few of them. */
  private static final int PRECISION = 100;

  /** The node has had the blocks up to this height since that time. */
  private record Seen(long height, Duration at, boolean atStart) {}

  private final Deque<Seen> awaited = new ArrayDeque<>();
  private boolean started;

  /**
   * @param now on any steady clock
   */
  void observe(long indexed, long target, Duration now) {
    Seen replaced = null;
    // A reorganisation can lower the target.
    while (!awaited.isEmpty() && awaited.getLast().height() >= target) {
      replaced = awaited.removeLast();
    }
    if (replaced == null && !awaited.isEmpty() && isTooSoon(now)) {
      replaced = awaited.removeLast();
    }
    awaited.add(
        replaced == null
            ? new Seen(target, now, !started)
            : new Seen(target, replaced.at(), replaced.atStart()));
    started = true;
    while (!awaited.isEmpty() && awaited.element().height() <= indexed) {
      awaited.remove();
    }
  }

  /** Whether some of what the node had at the start is not indexed yet. */
  boolean isBackfilling() {
    return !awaited.isEmpty() && awaited.element().atStart();
  }

  Duration at(Duration now) {
    return awaited.isEmpty() ? Duration.ZERO : now.minus(awaited.element().at());
  }

  private boolean isTooSoon(Duration now) {
    return now.minus(awaited.getLast().at()).multipliedBy(PRECISION).compareTo(at(now)) < 0;
  }
}
