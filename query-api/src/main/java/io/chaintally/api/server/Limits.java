package io.chaintally.api.server;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How much the API gives.
 *
 * @param perClient null if clients are not throttled
 * @param queries how many run in ClickHouse at once for requests that the cache cannot answer
 * @param time for a whole request, unless it is an export or a stream of events
 * @param contractChecks for how many of an export's holders it is found out if they are contracts
 */
public record Limits(
    @Nullable PerClient perClient,
    int queries,
    Duration time,
    int exports,
    Duration exportTime,
    int listeners,
    int contractChecks) {
  public static final Limits DEFAULT =
      new Limits(PerClient.DEFAULT, 16, Duration.ofSeconds(6), 4, Duration.ofMinutes(30), 2000);

  private static final int CONTRACT_CHECKS = 10_000;

  /** More would wait for the connections of ClickHouse's client. */
  public static final int MAX_QUERIES = 64;

  public static final int MAX_EXPORTS = 32;

  /** After twice that, the sink may have purged the state that an answer reads. */
  public static final Duration MAX_TIME = Duration.ofSeconds(60);

  public Limits(
      @Nullable PerClient perClient,
      int queries,
      Duration time,
      int exports,
      Duration exportTime,
      int listeners) {
    this(perClient, queries, time, exports, exportTime, listeners, CONTRACT_CHECKS);
  }

  /**
   * What one client gets.
   *
   * @param rate requests a second
   * @param concurrency requests at once, and as many streams of events
   */
  public record PerClient(int rate, int concurrency) {
    public static final PerClient DEFAULT = new PerClient(50, 25);
  }
}
