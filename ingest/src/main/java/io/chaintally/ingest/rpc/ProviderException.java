package io.chaintally.ingest.rpc;

import io.chaintally.ingest.NodeException;
import java.time.Duration;

/** A whole request failed, through the provider's fault. */
final class ProviderException extends NodeException {
  private static final long serialVersionUID = 1L;

  enum Kind {
    /** No connection, or a broken one. Another node may be there when it is back. */
    DOWN,
    TIMEOUT,
    /** A gateway's error, or a body that is no answer. */
    BROKEN,
    LIMITED,
    QUOTA
  }

  private final Kind kind;
  private final Duration retryAfter;

  ProviderException(Kind kind, String message, Duration retryAfter) {
    super(message);
    this.kind = kind;
    this.retryAfter = retryAfter;
  }

  ProviderException(Kind kind, String message) {
    this(kind, message, Duration.ZERO);
  }

  Kind kind() {
    return kind;
  }

  /** Zero if the provider named no time. */
  Duration retryAfter() {
    return retryAfter;
  }
}
