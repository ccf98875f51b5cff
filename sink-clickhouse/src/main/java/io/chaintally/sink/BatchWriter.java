package io.chaintally.sink;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.chaintally.avro.Contents;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes batches so that each counts exactly once, whatever fails on the way. */
final class BatchWriter {
  private static final Logger LOG = LoggerFactory.getLogger(BatchWriter.class);

  private final Database database;
  private final @Nullable StakeDerivation stake;
  private final Retry retry =
      Retry.of(
          "clickhouse",
          RetryConfig.custom()
              .maxAttempts(Integer.MAX_VALUE)
              .intervalFunction(
                  IntervalFunction.ofExponentialBackoff(
                      Duration.ofMillis(200), 2, Duration.ofSeconds(20)))
              .retryOnException(error -> !Thread.currentThread().isInterrupted())
              .build());

  BatchWriter(Database database, @Nullable StakeDerivation stake) {
    this.database = database;
    this.stake = stake;
    retry
        .getEventPublisher()
        .onRetry(
            event ->
                LOG.warn(
                    "ClickHouse did not take a batch: {}. Trying again.",
                    Throwables.getRootCause(requireNonNull(event.getLastThrowable()))
                        .getMessage()));
  }

  /**
   * Removes what an unfinished batch left, and returns the last commit.
   *
   * <p>Only the versions that it opened can do harm, since the next batch may end elsewhere and net
   * them away. Its facts will be replaced, and the versions that it closed do end where it said.
   */
  @Nullable Commit recover() {
    database.awaitUnfinishedInserts();
    Commit last = Commit.newest(database, "true");
    String uncommitted = "since > " + (last == null ? 0 : last.sequence());
    StateRows.TABLES.forEach(table -> database.deleteAny(table, uncommitted));
    return last;
  }

  void write(List<Rows> tables, Commit commit, Contents last) {
    AtomicBoolean attempted = new AtomicBoolean();
    retry.executeRunnable(
        () -> {
          if (attempted.getAndSet(true)) {
            recover();
          }
          tables.forEach(database::insert);
        });
    derive(commit);
    Rows row = commit.toRow(last);
    // Apart from the rest: a commit that seemed to fail may have landed, and its rows must stay.
    retry.executeRunnable(() -> database.insert(row));
  }

  void derive(Commit commit) {
    if (stake != null) {
      retry.executeRunnable(() -> stake.deriveFor(commit));
    }
  }
}
