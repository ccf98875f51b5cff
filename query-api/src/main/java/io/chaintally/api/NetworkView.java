package io.chaintally.api;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What the API keeps reading of one network: its newest commit, and its stages' reports. */
final class NetworkView {
  /** How long a commit is taken for the newest, which is what lets repeated answers be cached. */
  private static final Duration COMMIT_REFRESH = Duration.ofMillis(20);

  private static final Duration REPORTS_REFRESH = Duration.ofMillis(250);

  private final Database database;
  private final Host host;
  private final Sampled<Commit> commit;
  private final Sampled<Report> stored;
  private final Sampled<Optional<Instant>> blockTime;

  NetworkView(Database database, Host host) {
    this.database = database;
    this.host = host;
    commit = new Sampled<>(() -> Commit.newest(database), COMMIT_REFRESH);
    stored = new Sampled<>(this::readReports, REPORTS_REFRESH);
    blockTime = new Sampled<>(this::readBlockTime, REPORTS_REFRESH);
  }

  Database database() {
    return database;
  }

  Commit commit() {
    return commit.await();
  }

  Condition condition() {
    return condition(() -> Sampled.OVERDUE);
  }

  void collect(Metrics.Values network) {
    Condition condition = condition(network::timeLeft);
    if (condition.report() != null) {
      ReportMetrics.collect(condition.report(), network);
    }
    ReportMetrics.head(condition.headHeight(), network);
    Commit newest = condition.commit();
    // No problem means nothing until both have been read once.
    if ((newest != null && condition.report() != null) || !condition.problems().isEmpty()) {
      network.flag("ready", condition.problems().isEmpty(), "1 if /health/ready passes for it");
    }
    if (newest == null || newest.indexedHeight() == null) {
      return;
    }
    network.gauge("indexed.height", newest.indexedHeight(), "The newest block that is readable");
    network.gauge("final.height", newest.finalHeight(), "The newest block that is final");
    network.gauge("epoch", newest.epoch(), "Rises when the topics are started afresh");
    requireNonNullElse(network.read(blockTime).value(), Optional.<Instant>empty())
        .ifPresent(
            time ->
                network.gauge(
                    "indexed.block.age.seconds",
                    Duration.between(time, Instant.now()).toSeconds(),
                    "Since the time in the newest readable block"));
  }

  private Condition condition(Supplier<Duration> patience) {
    Sampled.Outcome<Commit> newest = commit.outcome(patience.get());
    Supplier<Report> own = host.reports().get(database.name());
    if (own != null || newest.error() != null) {
      return Condition.of(
          newest.value(), own == null ? null : own.get(), newest.error(), host.maxLag());
    }
    Sampled.Outcome<Report> others = stored.outcome(patience.get());
    return Condition.of(newest.value(), others.current(), others.error(), host.maxLag());
  }

  /** By ClickHouse's clock alone, so those of the processes need not agree. */
  private Report readReports() {
    String sql =
        """
        SELECT report FROM _reports WHERE written_at > now64(6) - toIntervalSecond({seconds:UInt32})
        ORDER BY written_at DESC LIMIT 1 BY process
        """;
    return Report.combine(
        database.rows(sql, Map.of("seconds", Report.LIFETIME.toSeconds())).stream()
            .map(row -> Json.read(row.text("report"), Report.class))
            .toList());
  }

  private Optional<Instant> readBlockTime() {
    Commit newest = commit();
    String sql =
        "SELECT time FROM _blocks_at(position = {position:UInt64}) WHERE height = {height:Int64}";
    long height = requireNonNullElse(newest.indexedHeight(), -1L);
    return database.rows(sql, Map.of("position", newest.position(), "height", height)).stream()
        .map(row -> row.time("time"))
        .findAny();
  }
}
