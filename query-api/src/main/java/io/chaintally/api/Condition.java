package io.chaintally.api;

import static java.util.Objects.requireNonNullElse;

import com.clickhouse.client.api.ServerException;
import com.google.common.base.Throwables;
import io.chaintally.schemas.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a network is doing.
 *
 * @param commit the last that could be read, if any
 * @param report null if it is in a ClickHouse that cannot be read
 * @param problems why the network is not ready
 */
record Condition(@Nullable Commit commit, @Nullable Report report, List<String> problems) {
  /** ClickHouse's codes for an unknown table and an unknown database. */
  private static final Set<Integer> NOT_SET_UP = Set.of(60, 81);

  /**
   * @param error from reading ClickHouse
   */
  static Condition of(
      @Nullable Commit commit,
      @Nullable Report report,
      @Nullable Throwable error,
      Duration maxLag) {
    List<String> problems = new ArrayList<>();
    if (error != null) {
      problems.add(describe(error));
    }
    if (report != null) {
      problems.addAll(report.problems());
      Report.Progress progress = report.progress();
      if (progress == null && problems.isEmpty()) {
        problems.add("Ingest has not heard the node's head yet.");
      } else if (progress != null && progress.backfilling()) {
        problems.add("A backfill is under way: %s.".formatted(heights(progress)));
      } else if (progress != null && progress.lagSeconds() > maxLag.toSeconds()) {
        problems.add(
            "Indexing is %d s behind, and --max-lag allows %d: %s."
                .formatted(
                    Math.round(progress.lagSeconds()), maxLag.toSeconds(), heights(progress)));
      }
    }
    return new Condition(commit, report, problems);
  }

  /** Without ClickHouse's own words, which can name users and paths. */
  static String describe(Throwable error) {
    Throwable cause = Throwables.getRootCause(error);
    if (cause instanceof ServerException refusal) {
      return NOT_SET_UP.contains(refusal.getCode())
          ? "The network's tables are not set up."
          : "ClickHouse refuses the API's requests with code %d.".formatted(refusal.getCode());
    }
    return cause instanceof Failure
        ? String.valueOf(cause.getMessage())
        : "ClickHouse does not answer.";
  }

  Report.@Nullable Progress progress() {
    return report == null ? null : report.progress();
  }

  /** Either source can be the later one. */
  @Nullable Long headHeight() {
    Long stored = commit == null ? null : commit.headHeight();
    Report.Progress progress = progress();
    if (progress == null) {
      return stored;
    }
    return Math.max(progress.headHeight(), requireNonNullElse(stored, 0L));
  }

  private static String heights(Report.Progress progress) {
    return progress.indexedHeight() < 0
        ? "no block up to %d is indexed yet".formatted(progress.targetHeight())
        : "block %d of %d is indexed".formatted(progress.indexedHeight(), progress.targetHeight());
  }
}
