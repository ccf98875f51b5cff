package io.chaintally.ingest.evm.nft;

import java.time.Duration;

/** Why something was not read. Its message is public, so it names no gateway and no address. */
final class Miss extends Exception {
  private static final long serialVersionUID = 1L;

  enum Kind {
    RETRYABLE,
    /** It will hardly change, but a node that lags answers the same. */
    DOUBTFUL,
    PERMANENT,
    /** Outside fetches are off. */
    HELD,
    /** The host may not be asked for now, which is no fault of the item. */
    BUSY
  }

  private final Kind kind;
  private final Duration pause;

  Miss(Kind kind, String why) {
    this(kind, why, Duration.ZERO);
  }

  private Miss(Kind kind, String why, Duration pause) {
    super(why, null, false, false);
    this.kind = kind;
    this.pause = pause;
  }

  static Miss busy(Duration pause) {
    return new Miss(Kind.BUSY, "The host has had too many requests.", pause);
  }

  static Miss retryable(String why) {
    return new Miss(Kind.RETRYABLE, why);
  }

  static Miss permanent(String why) {
    return new Miss(Kind.PERMANENT, why);
  }

  Duration pause() {
    return pause;
  }

  Kind kind() {
    return kind;
  }
}
