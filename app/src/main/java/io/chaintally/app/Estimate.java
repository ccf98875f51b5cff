package io.chaintally.app;

import io.chaintally.ingest.Survey;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What a backfill will take, from a sample of its blocks.
 *
 * @param limit what sets the time
 */
public record Estimate(
    long blocks,
    long transactions,
    long requests,
    long calls,
    Duration time,
    String limit,
    Pace pace) {
  /** What the pipeline does on two cores, as measured on a family's usual blocks. */
  public record Pace(int transactionsPerSecond, int bytesPerTransaction) {}

  /**
   * Takes the time of the slowest part.
   *
   * @param callsPerSecond the user's cap
   */
  public static Estimate of(
      Survey.Sample sample, Pace pace, long blocks, int providers, int callsPerSecond) {
    Survey.Cost cost = sample.costOf(blocks);
    Map.Entry<String, Double> slowest =
        Collections.max(
            List.of(
                Map.entry(
                    "the pipeline",
                    (double) rows(cost.transactions(), blocks) / pace.transactionsPerSecond()),
                Map.entry("the node's speed", cost.time().toMillis() / 1000.0 / sample.parallel()),
                Map.entry("--rpc-rate", (double) cost.calls() / callsPerSecond)),
            Map.Entry.comparingByValue());
    long seconds = (long) Math.ceil(slowest.getValue());
    // In a backfill, each provider is asked for its head and its final block every two seconds.
    long polls = seconds * providers;
    return new Estimate(
        blocks,
        cost.transactions(),
        cost.requests() + polls,
        cost.calls() + polls,
        Duration.ofSeconds(seconds),
        slowest.getKey(),
        pace);
  }

  public long bytes() {
    return rows(transactions, blocks) * pace.bytesPerTransaction();
  }

  public String describe() {
    return String.format(
        Locale.ROOT,
        "About %,d transactions, %,d requests with %,d calls, %s (set by %s) and %s of disk.",
        transactions,
        requests,
        calls,
        span(time),
        limit,
        Disks.size(bytes()));
  }

  public String method(Survey.Sample sample) {
    return String.format(
        Locale.ROOT,
        "Scaled from a sample across the range (blocks: %,d, runs: %d), with %d runs at once, and %,d transactions a second and %d bytes for each in the pipeline. Audits and retries come on top.",
        sample.first().blocks() + sample.later().blocks(),
        sample.runs(),
        sample.parallel(),
        pace.transactionsPerSecond(),
        pace.bytesPerTransaction());
  }

  /** A block itself costs about as much as a transaction. */
  private static long rows(long transactions, long blocks) {
    return transactions + blocks;
  }

  private static String span(Duration time) {
    if (time.toHours() >= 48) {
      return String.format(Locale.ROOT, "%.1f days", time.toHours() / 24.0);
    }
    if (time.toMinutes() >= 120) {
      return String.format(Locale.ROOT, "%.1f hours", time.toMinutes() / 60.0);
    }
    return time.toSeconds() >= 120 ? time.toMinutes() + " minutes" : time.toSeconds() + " s";
  }
}
