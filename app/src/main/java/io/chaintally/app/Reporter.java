package io.chaintally.app;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.data.ClickHouseFormat;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Stopwatch;
import io.chaintally.api.Report;
import io.chaintally.ingest.Ingest;
import io.chaintally.ingest.rpc.ProviderHealth;
import io.chaintally.schemas.LoopService;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells how a pipeline is doing: to this process when asked, and to the others by ClickHouse. */
final class Reporter extends LoopService {
  private static final Logger LOG = LoggerFactory.getLogger(Reporter.class);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String PROCESS = UUID.randomUUID().toString();
  private static final Duration TICK = Duration.ofMillis(200);
  private static final Duration INTERVAL = Duration.ofSeconds(2);

  private final Pipeline pipeline;
  private final Client clickHouse;
  private final Stopwatch clock = Stopwatch.createStarted();
  private final Lag lag = new Lag();

  Reporter(Pipeline pipeline, Client clickHouse) {
    this.pipeline = pipeline;
    this.clickHouse = clickHouse;
  }

  Report report() {
    // The failure first: a stage is never shown as stopped without its cause.
    boolean stopped = pipeline.failure().isDone();
    return new Report(
        pipeline.health().stream().map(health -> stage(health, stopped)).toList(),
        progress(),
        pipeline.providers().stream().map(Reporter::provider).toList());
  }

  @Override
  protected void loop() throws InterruptedException {
    Stopwatch sinceSent = Stopwatch.createStarted();
    for (List<?> sent = List.of(); isRunning(); Thread.sleep(TICK.toMillis())) {
      Report report = report();
      List<?> news = newsIn(report);
      if (!news.equals(sent) || sinceSent.elapsed().compareTo(INTERVAL) >= 0) {
        send(report);
        sent = news;
        sinceSent.reset().start();
      }
    }
  }

  /** So that the others need not wait for its silence. */
  @Override
  protected void shutDown() {
    List<Report.Stage> stages = new ArrayList<>();
    for (Report.Stage stage : report().stages()) {
      String why = "The %s was shut down.".formatted(stage.stage());
      stages.add(
          stage.state() == Report.State.STOPPED
              ? stage
              : new Report.Stage(stage.stage(), Report.State.STOPPED, why, stage.restarts()));
    }
    send(new Report(stages, null, List.of()));
  }

  /** What is sent at once when it changes. */
  private static List<?> newsIn(Report report) {
    return List.of(
        report.stages().stream().map(Report.Stage::state).toList(),
        report.progress() == null || report.progress().backfilling());
  }

  private void send(Report report) {
    InsertSettings settings =
        new InsertSettings().setDatabase(pipeline.name()).serverSetting("async_insert", "0");
    try {
      byte[] row =
          JSON.writeValueAsBytes(
              Map.of("process", PROCESS, "report", JSON.writeValueAsString(report)));
      clickHouse
          .insert("_reports", new ByteArrayInputStream(row), ClickHouseFormat.JSONEachRow, settings)
          .join()
          .close();
    } catch (IOException | RuntimeException e) {
      // The stages say so if ClickHouse is down, and an API shows the silence.
      LOG.debug("A report on {} was lost: {}", pipeline.name(), Trouble.describe(e));
    }
  }

  private synchronized Report.@Nullable Progress progress() {
    Ingest.Status status = pipeline.status();
    if (status.headHeight() < 0) {
      return null;
    }
    // A node that waits for ingest does not tell how far its chain goes on.
    boolean openEnded = pipeline.isOpenEnded();
    Duration now = clock.elapsed();
    lag.observe(status.indexedHeight(), openEnded ? Long.MAX_VALUE : status.targetHeight(), now);
    return new Report.Progress(
        status.headHeight(),
        status.targetHeight(),
        status.publishedHeight(),
        status.indexedHeight(),
        status.done(),
        lag.isBackfilling(),
        lag.at(now).toMillis() / 1000.0);
  }

  private static Report.Stage stage(Pipeline.StageHealth health, boolean stopped) {
    Report.State troubled = stopped ? Report.State.STOPPED : Report.State.PAUSED;
    return new Report.Stage(
        health.stage().label(),
        health.problem() == null ? Report.State.RUNNING : troubled,
        health.problem(),
        health.restarts());
  }

  private static Report.Provider provider(ProviderHealth health) {
    Double millis = health.latencyMillis();
    return new Report.Provider(
        health.provider(),
        health.state(),
        millis == null ? null : Math.round(millis * 10) / 10.0,
        health.requests(),
        health.calls(),
        health.failures(),
        health.retries(),
        health.batchSize(),
        health.concurrency(),
        health.inFlight(),
        health.lastError());
  }
}
