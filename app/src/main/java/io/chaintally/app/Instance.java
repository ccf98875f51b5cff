package io.chaintally.app;

import com.google.common.base.Stopwatch;
import io.chaintally.api.ApiServer;
import io.chaintally.api.Network;
import io.chaintally.app.embedded.EmbeddedClickHouse;
import io.chaintally.app.embedded.Platform;
import io.chaintally.app.embedded.Ports;
import io.chaintally.ingest.Ingest;
import io.chaintally.sink.Retention;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Everything embedded in one process, from the start until Ctrl-C, a failure or the end. */
public final class Instance {
  private static final Logger LOG = LoggerFactory.getLogger(Instance.class);

  private final DataFolder folder;
  private final Ports ports;
  private final NetworkPlan plan;

  public Instance(DataFolder folder, Ports ports, NetworkPlan plan) {
    this.folder = folder;
    this.ports = ports;
    this.plan = plan;
  }

  /**
   * Starts everything, and returns once it has stopped again.
   *
   * @param stop ends the run when it completes
   */
  public void run(boolean exitWhenDone, CompletableFuture<?> stop, Consumer<Endpoints> onReady)
      throws Exception {
    try (Platform platform = new Platform(folder.path(), ports);
        Pipeline pipeline = new Pipeline(platform, plan, folder.path().resolve("state"))) {
      folder.addNetwork(
          plan.name(), new DataFolder.StoredNetwork(plan.source().family(), plan.shards()));
      try (ApiServer api = serve(platform.clickHouse(), folder, List.of(plan.served()))) {
        Endpoints endpoints =
            new Endpoints(
                ports.url(api.start(ports.host(), ports.api())),
                platform.kafka(),
                platform.registryUrl(),
                platform.clickHouse().login(EmbeddedClickHouse.User.ANALYST));
        folder.announce(endpoints);
        onReady.accept(endpoints);
        watch(
            pipeline,
            exitWhenDone,
            CompletableFuture.anyOf(stop, pipeline.failure(), platform.clickHouse().onExit()));
        LOG.info("Stopping. The same command resumes from here.");
      }
    }
  }

  /** An API over every network in the folder. Only those that are running have a node to ask. */
  public static ApiServer serve(
      EmbeddedClickHouse clickHouse, DataFolder folder, List<Network> running) {
    Map<String, Network> networks = new HashMap<>();
    folder
        .networks()
        .forEach(
            (name, stored) ->
                networks.put(name, new Network(name, NetworkPlan.format(stored.chain()), null)));
    running.forEach(network -> networks.put(network.name(), network));
    return new ApiServer(
        clickHouse.login(EmbeddedClickHouse.User.API).connect(),
        List.copyOf(networks.values()),
        Retention.DEFAULT.versionGrace());
  }

  private void watch(Pipeline pipeline, boolean exitWhenDone, CompletableFuture<Object> end)
      throws ExecutionException, InterruptedException {
    ProgressLine progress = new ProgressLine(plan.name());
    Stopwatch clock = Stopwatch.createStarted();
    while (!end.isDone()) {
      Ingest.Status status = pipeline.status();
      progress.update(status, clock.elapsed()).ifPresent(LOG::info);
      if (exitWhenDone && status.done()) {
        return;
      }
      Thread.sleep(100);
    }
    if (end.get() instanceof Throwable error) {
      throw new ExecutionException(error);
    }
  }
}
