package io.chaintally.ingest.rpc;

/** How much one provider is sent at once: more while it copes, and half when it does not. */
final class Limits {
  static final int MAX_CONCURRENCY = 16;
  static final int MAX_BATCH = 100;

  private static final int LOCAL_CONCURRENCY = 4;
  private static final int HOSTED_CONCURRENCY = 2;
  private static final int HOSTED_BATCH = 10;
  private static final double MILLIS_PER_EXTRA_REQUEST = 4;
  private static final double DISTANCE_DRIFT = 1.002;
  private static final double QUICK_MILLIS = 2_000;
  private static final double SLOW_MILLIS = 8_000;
  private static final int BATCHES_BEFORE_TRYING_MORE = 50;

  private final int maxConcurrency;
  private final int maxBatch;
  private double concurrency;
  private int batch;
  private int acceptedBatch;
  private int batchesAtCeiling;
  private boolean wasLimited;
  private double distanceMillis = Double.POSITIVE_INFINITY;

  /**
   * @param callsPerSecond caps both limits
   */
  Limits(boolean local, int callsPerSecond) {
    maxConcurrency = Math.min(MAX_CONCURRENCY, callsPerSecond);
    maxBatch = Math.min(MAX_BATCH, callsPerSecond);
    acceptedBatch = maxBatch;
    concurrency = Math.min(maxConcurrency, local ? LOCAL_CONCURRENCY : HOSTED_CONCURRENCY);
    batch = Math.min(maxBatch, local ? MAX_BATCH : HOSTED_BATCH);
  }

  synchronized int concurrency() {
    return (int) concurrency;
  }

  synchronized int batch() {
    return batch;
  }

  /**
   * Only a limit that was reached grows.
   *
   * @param inFlight with this request, when it was sent
   */
  synchronized void coped(int calls, int inFlight, double millis) {
    // More requests at once only fill the time on the wire, which the quickest recent answer shows.
    // The typical answer would not do: on a busy machine, more requests make it slower.
    distanceMillis = Math.min(millis, distanceMillis * DISTANCE_DRIFT);
    double useful =
        Math.min(maxConcurrency, LOCAL_CONCURRENCY + distanceMillis / MILLIS_PER_EXTRA_REQUEST);
    if (millis > SLOW_MILLIS) {
      batch = Math.max(1, Math.min(batch, calls / 2));
      concurrency = Math.max(1, concurrency - 1 / concurrency);
      return;
    }
    if (inFlight >= concurrency()) {
      concurrency += wasLimited ? 1 / concurrency : 1;
    }
    concurrency = Math.min(concurrency, useful);
    if (calls >= batch && millis < QUICK_MILLIS) {
      growBatch();
    }
  }

  synchronized void overloaded() {
    wasLimited = true;
    concurrency = Math.max(1, concurrency / 2);
    batch = Math.max(1, batch / 2);
  }

  synchronized void tooLarge(int calls) {
    batch = Math.max(1, Math.min(batch, calls / 2));
    acceptedBatch = batch;
    batchesAtCeiling = 0;
  }

  /** The ceiling rises too, since it can have come from the size of a few replies. */
  private void growBatch() {
    if (batch == acceptedBatch && ++batchesAtCeiling >= BATCHES_BEFORE_TRYING_MORE) {
      acceptedBatch = Math.min(maxBatch, acceptedBatch + 1 + acceptedBatch / 2);
      batchesAtCeiling = 0;
    }
    batch = Math.min(acceptedBatch, batch + 1 + batch / 4);
  }
}
