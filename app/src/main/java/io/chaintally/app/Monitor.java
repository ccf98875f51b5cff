package io.chaintally.app;

import com.clickhouse.client.api.Client;
import io.chaintally.api.Host;
import io.chaintally.api.Metrics;
import io.chaintally.api.Report;
import io.chaintally.api.Sampled;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.nft.NftJob;
import io.chaintally.app.points.PointsSchedule;
import io.chaintally.app.prices.PriceUpdater;
import io.chaintally.schemas.Topics;
import io.chaintally.sink.Store;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Watches what a process runs, for its health routes and its metrics. */
public final class Monitor implements AutoCloseable {
  private static final Duration REFRESH = Duration.ofSeconds(1);

  /** Prometheus's rules for names refuse these. */
  private static final Set<String> LEFT_OUT =
      Set.of("chaintally.system.cpu.count", "chaintally.process.cpu.time");

  /** Closing it tells the other processes that the stages have stopped. */
  public interface Watch extends AutoCloseable {
    @Override
    void close();
  }

  private final Services services;
  private final Pipeline.Settings settings;
  private final Duration maxLag;
  private final Client clickHouse;
  private final Metrics metrics = new Metrics();
  private final JvmGcMetrics collector = new JvmGcMetrics();
  private final Map<String, Supplier<Report>> reports = new ConcurrentSkipListMap<>();
  private volatile @Nullable String waiting = "Chaintally is starting.";

  public Monitor(Services services, Pipeline.Settings settings, Duration maxLag) {
    this.services = services;
    this.settings = settings;
    this.maxLag = maxLag;
    clickHouse = services.writer().connectForQuickWork();
    metrics
        .registry()
        .config()
        .meterFilter(MeterFilter.deny(id -> LEFT_OUT.contains(id.getName())));
    if (settings.stages().contains(Stage.SINK)) {
      watchDisk("clickhouse", () -> Store.freeBytes(clickHouse));
      metrics.collect(
          values ->
              values.gauge(
                  "disk.reserve.bytes", settings.diskReserve(), "With less free, the sink pauses"));
    }
    if (settings.stages().contains(Stage.TOPOLOGY)) {
      watchDisk("state", () -> Disks.freeBytes(settings.stateDirectory()));
    }
  }

  /** For the process's one server. */
  public Host expose() {
    MeterRegistry registry = metrics.registry();
    Stream.of(
            collector,
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new FileDescriptorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(registry));
    return new Host(metrics, maxLag, () -> waiting, reports);
  }

  /** Says why the process has not started its networks, or with null that it has. */
  public void setWaiting(@Nullable String why) {
    waiting = why == null ? null : Report.publishable(why);
  }

  public Watch watch(Pipeline pipeline) {
    Reporter reporter = new Reporter(pipeline, clickHouse);
    reporter.startAsync();
    reports.put(pipeline.name(), reporter::report);
    if (settings.stages().contains(Stage.TOPOLOGY) || settings.stages().contains(Stage.SINK)) {
      // Kafka tells how many shards there are.
      Topics topics = services.topics(pipeline.name(), 1);
      Sampled<Backlog> backlog = new Sampled<>(() -> Backlog.read(topics), REFRESH);
      metrics.collect(
          values ->
              collect(
                  pipeline,
                  values.read(backlog).current(),
                  values.with("network", pipeline.name())));
    }
    metrics.collect(
        values -> {
          NftJob nfts = pipeline.nfts();
          if (nfts != null) {
            nfts.collect(values.with("network", pipeline.name()));
          }
        });
    return () -> Supervisor.stop(reporter);
  }

  void watch(PriceUpdater prices) {
    metrics.collect(prices::collect);
  }

  void watch(PointsSchedule points) {
    metrics.collect(points::collect);
  }

  void watch(BackupSchedule backups, Path folder) {
    metrics.collect(backups::collect);
    watchDisk("backups", () -> Disks.freeBytes(folder));
  }

  @Override
  public void close() {
    collector.close();
    clickHouse.close();
  }

  private void watchDisk(String name, Supplier<Long> freeBytes) {
    Sampled<Long> free = new Sampled<>(freeBytes, REFRESH);
    metrics.collect(
        values ->
            values
                .with("disk", name)
                .gauge("disk.free.bytes", values.read(free).current(), "Free space"));
  }

  private void collect(Pipeline pipeline, @Nullable Backlog backlog, Metrics.Values network) {
    if (backlog != null) {
      Map.of(Stage.TOPOLOGY, backlog.topology(), Stage.SINK, backlog.sink())
          .forEach(
              (stage, frames) ->
                  network
                      .with("stage", stage.label())
                      .gauge("stage.lag.frames", frames, "Frames that wait for the stage"));
    }
    for (int shard : pipeline.shards()) {
      network
          .with("shard", Integer.toString(shard))
          .flag("topology.shard", true, "1 for each shard that this process holds");
    }
  }
}
