package io.chaintally.api;

import org.jspecify.annotations.Nullable;

/** The metrics that a report gives. They are the same in its process and in any API. */
final class ReportMetrics {
  private ReportMetrics() {}

  static void collect(Report report, Metrics.Values network) {
    report.stages().forEach(stage -> collect(stage, network.with("stage", stage.stage())));
    report.providers().forEach(each -> collect(each, network.with("provider", each.provider())));
    Report.Progress progress = report.progress();
    if (progress != null) {
      head(progress.headHeight(), network);
      network.gauge(
          "target.height", progress.targetHeight(), "The node's head, or --to if that is lower");
      network.gauge(
          "lag.seconds",
          progress.lagSeconds(),
          "For how long the oldest block that is not indexed has been known");
      network.flag(
          "backfilling",
          progress.backfilling(),
          "1 until all that the node had at ingest's start is indexed");
      network
          .with("stage", "ingest")
          .gauge(
              "stage.lag.blocks",
              Math.max(0, progress.targetHeight() - progress.publishedHeight()),
              "Blocks that ingest has yet to publish");
    }
  }

  static void head(@Nullable Long height, Metrics.Values network) {
    network.gauge("head.height", height, "The node's newest block");
  }

  private static void collect(Report.Stage stage, Metrics.Values values) {
    boolean paused = stage.state() == Report.State.PAUSED;
    values.flag(
        "stage.up",
        paused || stage.state() == Report.State.RUNNING,
        "0 if the stage has stopped or is silent");
    values.flag("stage.paused", paused, "1 while the stage waits for a problem to end");
    if (stage.state() != Report.State.SILENT) {
      values.counter("stage.restarts", stage.restarts(), "Starts after an error");
    }
  }

  private static void collect(Report.Provider provider, Metrics.Values values) {
    Double millis = provider.latencyMillis();
    values.with("state", provider.state()).flag("provider.state", true, "1 for its present state");
    values.counter("provider.requests", provider.requests(), "HTTP requests sent");
    values.counter("provider.calls", provider.calls(), "Calls in those requests");
    values.counter("provider.failures", provider.failures(), "Requests with no good answer");
    values.counter("provider.retries", provider.retries(), "Requests that repeated a failed one");
    values.gauge(
        "provider.latency.seconds", millis == null ? null : millis / 1000, "A moving average");
    values.gauge("provider.batch.size", provider.batchSize(), "The most calls in a request");
    values.gauge("provider.concurrency", provider.concurrency(), "The most requests at once");
    values.gauge("provider.in.flight", provider.inFlight(), "Requests that await an answer");
  }
}
