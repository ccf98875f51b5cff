package io.chaintally.ingest.rpc;

import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The time for which a provider has asked, or has given cause, to be left alone. */
final class Rest {
  private static final Logger LOG = LoggerFactory.getLogger(ProviderPool.class);

  enum Reason {
    LIMITED(Duration.ofMillis(100), Duration.ofSeconds(30)),
    PAUSED(Duration.ofSeconds(5), Duration.ofMinutes(5)),
    REFUSED(Duration.ofSeconds(5), Duration.ofMinutes(5));

    private final long firstMillis;
    private final long maxMillis;

    Reason(Duration first, Duration max) {
      firstMillis = first.toMillis();
      maxMillis = max.toMillis();
    }

    private long millis(int times) {
      return IntervalFunction.ofExponentialRandomBackoff(firstMillis, 2, 0.2, maxMillis)
          .apply(times);
    }
  }

  private final String provider;
  private Deadline end = Deadline.now();
  private @Nullable Reason reason;
  private int times;

  Rest(String provider) {
    this.provider = provider;
  }

  /**
   * @param asked zero to wait longer each time
   */
  synchronized void begin(Reason cause, Duration asked, String why) {
    // Requests that were in flight together fail together, and count once.
    if (end.hasPassed() || times == 0) {
      times++;
    }
    Deadline next = asked.isZero() ? Deadline.inMillis(cause.millis(times)) : Deadline.in(asked);
    if (next.isAfter(end)) {
      end = next;
    }
    if (cause == reason || (cause == Reason.LIMITED && reason != null)) {
      return;
    }
    reason = cause;
    if (cause == Reason.PAUSED) {
      LOG.warn(
          "The quota at {} is used up: {}. It is paused until it serves again.", provider, why);
    } else if (cause == Reason.REFUSED) {
      LOG.warn("{} is left out until it serves again: {}", provider, why);
    }
  }

  synchronized void noteServed() {
    if (reason != null && end.hasPassed()) {
      if (reason != Reason.LIMITED) {
        LOG.info("{} serves again.", provider);
      }
      reason = null;
      times = 0;
    }
  }

  synchronized Deadline end() {
    return end;
  }

  /** Null once the provider has served again. */
  synchronized @Nullable Reason reason() {
    return reason;
  }
}
