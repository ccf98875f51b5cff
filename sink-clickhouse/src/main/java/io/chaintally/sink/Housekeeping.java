package io.chaintally.sink;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import io.chaintally.schemas.Topics;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Trims the topics behind the sink, and purges versions that no reader can still want. */
final class Housekeeping implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeping.class);

  private final Database database;
  private final Retention retention;
  private final Admin admin;
  private final Stopwatch sinceLastRun = Stopwatch.createStarted();
  private long trimmedThrough;
  private long purgedThrough;

  Housekeeping(Topics topics, Database database, Retention retention) {
    this.database = database;
    this.retention = retention;
    admin = topics.admin();
  }

  /** Whether it was due. */
  boolean runIfDue(Commit last) throws InterruptedException {
    if (sinceLastRun.elapsed().compareTo(retention.versionGrace().dividedBy(2)) < 0) {
      return false;
    }
    try {
      trimTopics(last);
    } catch (ExecutionException e) {
      LOG.warn("Old records stay for now: {}", Throwables.getRootCause(e).getMessage());
    }
    purgeVersions();
    sinceLastRun.reset().start();
    return true;
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private void trimTopics(Commit last) throws ExecutionException, InterruptedException {
    Commit cut =
        Commit.newest(
            database,
            "sequence > %d AND (%s OR bytes <= %d)"
                .formatted(
                    trimmedThrough,
                    olderThan(retention.topicGrace()),
                    last.bytes() - retention.topicBytes()));
    if (cut != null) {
      admin
          .deleteRecords(Maps.transformValues(cut.offsets(), RecordsToDelete::beforeOffset))
          .all()
          .get();
      trimmedThrough = cut.sequence();
    }
  }

  /** Busy whales would otherwise bury the top of each rich list in closed versions. */
  private void purgeVersions() {
    Commit horizon = Commit.newest(database, olderThan(retention.versionGrace()));
    if (horizon == null || horizon.sequence() == purgedThrough) {
      return;
    }
    String mutations =
        "SELECT 1 FROM system.mutations WHERE database = currentDatabase() AND NOT is_done LIMIT 1";
    if (database.query(mutations).isEmpty()) {
      // In the background: by default the engine would hold the sink until the parts are rewritten.
      for (String table : StateRows.TABLES) {
        database.execute(
            "ALTER TABLE %s DELETE WHERE opened AND until <= %d SETTINGS mutations_sync = 0"
                .formatted(table, horizon.sequence()));
      }
      purgedThrough = horizon.sequence();
    }
  }

  private static String olderThan(Duration age) {
    return "written_at < now64() - toIntervalMillisecond(%d)".formatted(age.toMillis());
  }
}
