package io.chaintally.ingest.rpc;

import org.jspecify.annotations.Nullable;

/**
 * What a provider's reply to one question is worth.
 *
 * @param value what the caller gets if no provider does better
 * @param why fit for a log
 */
record Verdict<T>(Kind kind, @Nullable T value, String why) {
  /** When every provider declines, the caller gets the kind that comes first here. */
  enum Kind {
    ANSWERED,
    /** The call searches more blocks or contracts, or finds more, than the provider allows. */
    TOO_WIDE,
    /** Null, or an error that another provider may not have. */
    ABSENT,
    /** An internal error, which may pass. After a few, it counts as absent. */
    UNSURE,
    PRUNED,
    UNSUPPORTED,
    /** For the key or the plan. */
    REFUSED,
    /** Left out, or it failed a check. */
    FAULTY,
    LIMITED,
    QUOTA,
    TOO_LARGE
  }

  static <T> Verdict<T> answered(T value) {
    return new Verdict<>(Kind.ANSWERED, value, "");
  }

  static <T> Verdict<T> of(Kind kind, String why) {
    return new Verdict<>(kind, null, why);
  }
}
