package io.chaintally.app.points;

import com.clickhouse.client.api.Client;
import io.chaintally.api.Metrics;
import io.chaintally.app.Trouble;
import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.points.Horizon;
import io.chaintally.points.Records;
import io.chaintally.points.batch.Attempt;
import io.chaintally.points.batch.BatchStore;
import io.chaintally.points.index.Behind;
import io.chaintally.points.programme.Programme;
import io.chaintally.points.programme.Span;
import io.chaintally.schemas.LoopService;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes one programme's batches as they fall due. An edit of its file needs no restart. */
public final class PointsSchedule extends LoopService {
  private static final Logger LOG = LoggerFactory.getLogger(PointsSchedule.class);
  private static final Duration TICK = Duration.ofSeconds(2);
  private static final long RETRY_WHILE_WAITING = 60;
  private static final long RETRY_AFTER_ERROR = 600;

  /**
   * A day's price and Bitcoin's finality each take most of a day. A source that is later is behind.
   */
  private static final long USUAL_WAIT = 30 * 3600;

  /** Each calculation counts on the process's spare memory. */
  private static final Object ONE_AT_A_TIME = new Object();

  private final ClickHouseLogin login;
  private final Path file;
  private final Clock clock;
  private long modified;
  private long nextTry;
  private @Nullable Programme programme;
  private volatile @Nullable Reached reached;

  private record Reached(String programme, @Nullable Long publishedUntil) {}

  public PointsSchedule(ClickHouseLogin login, Path file, Clock clock) {
    this.login = login;
    this.file = file;
    this.clock = clock;
  }

  @Override
  protected String serviceName() {
    return "The programme in " + file;
  }

  @Override
  protected void loop() throws InterruptedException {
    while (isRunning()) {
      synchronized (ONE_AT_A_TIME) {
        publishWhatIsDue();
      }
      Thread.sleep(TICK.toMillis());
    }
  }

  public void collect(Metrics.Values values) {
    Reached now = reached;
    Metrics.Values own = values.with("programme", now == null ? file.toString() : now.programme());
    own.gauge(
        "points.published.timestamp.seconds",
        now == null ? null : now.publishedUntil(),
        "Up to when points are published");
    own.flag(
        "points.failed",
        problem() != null,
        "1 if a batch is refused, has failed, or has waited for 30 hours");
  }

  void publishWhatIsDue() {
    long now = clock.instant().getEpochSecond();
    long stamp = file.toFile().lastModified();
    if (now < nextTry && stamp == modified) {
      return;
    }
    modified = stamp;
    try (Client clickHouse = login.connectForLongWork()) {
      Records records = Batches.records(clickHouse, clock);
      programme = records.read(file);
      publish(programme, records, now);
    } catch (RuntimeException e) {
      // Stopping interrupts the batch.
      if (state() != State.STOPPING) {
        setProblem("No batch of %s is published. %s".formatted(file, Trouble.explain(e)));
      }
      retry(RETRY_AFTER_ERROR);
    }
  }

  private void publish(Programme rules, Records records, long now) {
    BatchStore store = new BatchStore(records.clickHouse(), rules.name());
    Attempt published = store.lastPublished();
    reached = new Reached(rules.name(), published == null ? null : published.until());
    long done = published == null ? rules.span().from() : published.until();
    long due = rules.lastBoundary(now);
    if (due <= done) {
      setProblem(null);
      nextTry =
          due == rules.span().to() ? Span.NEVER : Math.min(due + rules.every(), rules.span().to());
      return;
    }
    // A batch keeps its end. If that moved on, a source that is always late would never catch up.
    Attempt newest = store.newest();
    long until = newest != null && newest.until() > done ? Math.min(newest.until(), due) : due;
    until = Math.min(until, withinReach(rules, records, done, now));
    try {
      LOG.info(Batches.describe(Batches.publish(rules, records, until, false)));
      reached = new Reached(rules.name(), until);
      setProblem(null);
      nextTry = now;
    } catch (Behind e) {
      setProblem(
          now - until < USUAL_WAIT
              ? null
              : "A batch of %s waits. %s".formatted(rules.name(), e.getMessage()));
      retry(RETRY_WHILE_WAITING);
    }
  }

  /** The last batch's end that the sources reach, else the next. A backfill is waited out. */
  private static long withinReach(Programme rules, Records records, long done, long now) {
    try {
      long horizon = Horizon.of(rules, records);
      return now - horizon < USUAL_WAIT
          ? Math.max(rules.lastBoundary(horizon), rules.lastBoundary(done) + rules.every())
          : Span.NEVER;
    } catch (Behind shownByTheBatch) {
      return Span.NEVER;
    }
  }

  private void retry(long seconds) {
    nextTry =
        clock.instant().getEpochSecond()
            + (programme == null ? RETRY_WHILE_WAITING : Math.min(seconds, programme.every() / 10));
  }
}
