package io.chaintally.ingest.rpc;

import java.time.Duration;

/** A moment on the monotonic clock. */
record Deadline(long nanos) {
  static Deadline in(Duration wait) {
    return new Deadline(System.nanoTime() + wait.toNanos());
  }

  static Deadline inMillis(long millis) {
    return in(Duration.ofMillis(millis));
  }

  static Deadline now() {
    return in(Duration.ZERO);
  }

  boolean hasPassed() {
    return System.nanoTime() - nanos >= 0;
  }

  boolean isAfter(Deadline other) {
    return nanos - other.nanos > 0;
  }
}
