package io.chaintally.ingest.rpc;

import io.chaintally.ingest.NodeException;
import java.time.Duration;

/** The provider is down, overloaded or limiting us. */
final class BusyException extends NodeException {
  private static final long serialVersionUID = 1L;

  private final Duration retryAfter;

  BusyException(String message, Duration retryAfter) {
    super(message);
    this.retryAfter = retryAfter;
  }

  BusyException(String message) {
    this(message, Duration.ZERO);
  }

  Duration retryAfter() {
    return retryAfter;
  }
}
