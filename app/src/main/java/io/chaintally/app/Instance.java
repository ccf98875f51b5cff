package io.chaintally.app;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import io.chaintally.api.ApiServer;
import io.chaintally.api.Network;
import io.chaintally.app.embedded.EmbeddedClickHouse;
import io.chaintally.app.embedded.Platform;
import io.chaintally.app.embedded.Ports;
import io.chaintally.sink.Retention;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Everything embedded in one process, from the start until Ctrl-C, a failure or the end. */
public record Instance(DataFolder folder, Ports ports, List<NetworkPlan> plans) {
  private static final Logger LOG = LoggerFactory.getLogger(Instance.class);

  /**
   * Starts everything, and returns once it has stopped again.
   *
   * @param stop ends the run when it completes
   */
  public void run(boolean exitWhenDone, CompletableFuture<?> stop, Consumer<Endpoints> onReady)
      throws Exception {
    try (Platform platform = new Platform(folder.path(), ports);
        Closer running = Closer.create()) {
      Map<Pipeline, ProgressLine> pipelines = new LinkedHashMap<>();
      List<CompletableFuture<?>> ends =
          new ArrayList<>(List.of(stop, platform.clickHouse().onExit()));
      for (NetworkPlan plan : plans) {
        Pipeline pipeline = new Pipeline(platform, plan, folder.path().resolve("state"));
        running.register(pipeline::close);
        folder.addNetwork(plan.name(), plan.toStored());
        pipelines.put(pipeline, new ProgressLine(plan.name()));
        ends.add(pipeline.failure());
      }
      ApiServer api =
          serve(platform.clickHouse(), folder, Lists.transform(plans, NetworkPlan::served));
      running.register(api::close);
      Endpoints endpoints = platform.endpoints(ports.url(api.start(ports.host(), ports.api())));
      folder.announce(endpoints);
      onReady.accept(endpoints);
      watch(
          pipelines,
          exitWhenDone,
          CompletableFuture.anyOf(ends.toArray(CompletableFuture<?>[]::new)));
      LOG.info("Stopping. The same command resumes from here.");
    }
  }

  /** An API over every network in the folder. */
  public static ApiServer serve(
      EmbeddedClickHouse clickHouse, DataFolder folder, List<Network> running) {
    Map<String, Network> networks = new HashMap<>();
    folder
        .networks()
        .forEach((name, stored) -> networks.put(name, NetworkPlan.stopped(name, stored)));
    running.forEach(network -> networks.put(network.name(), network));
    return new ApiServer(
        clickHouse.login(EmbeddedClickHouse.User.API).connect(),
        List.copyOf(networks.values()),
        Retention.DEFAULT.versionGrace());
  }

  private static void watch(
      Map<Pipeline, ProgressLine> pipelines, boolean exitWhenDone, CompletableFuture<Object> end)
      throws ExecutionException, InterruptedException {
    Stopwatch clock = Stopwatch.createStarted();
    while (!end.isDone()) {
      boolean done = pipelines.keySet().stream().allMatch(pipeline -> pipeline.status().done());
      pipelines.forEach(
          (pipeline, line) -> line.update(pipeline.status(), clock.elapsed()).ifPresent(LOG::info));
      if (exitWhenDone && done) {
        return;
      }
      Thread.sleep(100);
    }
    if (end.get() instanceof Throwable error) {
      throw new ExecutionException(error);
    }
  }
}
