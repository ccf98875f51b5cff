package io.chaintally.app.deployed;

import static io.chaintally.app.testing.Chaintally.FREE_PORTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.app.DataFolder;
import io.chaintally.app.Endpoints;
import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.testing.Chaintally;
import io.chaintally.app.testing.Tables;
import io.chaintally.schemas.Topics;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * kill -9 at seeded moments. A long run: {@code -Dtest=ChaosTest -Dchaos.kills=100 -Dchaos.seed=7}.
 */
@Timeout(value = 3, unit = TimeUnit.HOURS)
class ChaosTest {
  private static final int SHORT_RUN = 6;
  private static final int KILLS = Integer.getInteger("chaos.kills", SHORT_RUN);
  private static final long SEED = Long.getLong("chaos.seed", 1);
  private static final int WHOLE_KILLS = KILLS * 3 / 10;
  private static final Duration PATIENCE = Duration.ofMinutes(4);

  private final Random random = new Random(SEED);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void eachStageTheBrokerAndTheEngineAreKilled() throws Exception {
    // The short run leaves three of the families to the other test.
    try (LiveChains chains =
            KILLS > SHORT_RUN ? LiveChains.ofEveryFamily(SEED) : LiveChains.ofTwoFamilies(SEED);
        Deployment deployment = new Deployment(folder, chains.config(folder))) {
      Map<String, Chaintally> stages = new HashMap<>();
      for (String stage : List.of("ingest", "topology", "sink")) {
        stages.put(stage, deployment.start(stage, stage));
      }
      List<String> victims = new ArrayList<>();
      for (int kill = 0; kill < KILLS - WHOLE_KILLS; kill++) {
        if (victims.isEmpty()) {
          victims.addAll(List.of("ingest", "topology", "sink", "broker", "engine"));
          Collections.shuffle(victims, random);
        }
        String victim = victims.remove(0);
        awaitMoment(chains, kill, deployment::analyst, stages.values(), victim);
        switch (victim) {
          case "broker" -> deployment.killAndRestartBroker();
          case "engine" -> deployment.engine.process().destroyForcibly();
          default -> {
            stages.get(victim).close();
            stages.put(victim, deployment.start(victim, victim));
          }
        }
      }
      finish(chains, deployment.analyst(), stages.values(), deployment::topics);
    }
  }

  @Test
  void theWholeProcessIsKilled() throws Exception {
    try (LiveChains chains = LiveChains.ofEveryFamily(SEED + 1)) {
      Path data = folder.resolve("data");
      List<Object> command =
          List.of(
              "run",
              "--data",
              data,
              "--config",
              Files.writeString(folder.resolve("run.yaml"), chains.config(folder)));
      for (int kill = 0; kill < WHOLE_KILLS; kill++) {
        try (Chaintally run = Chaintally.start(command, FREE_PORTS)) {
          Supplier<ClickHouseLogin> login =
              Suppliers.memoize(() -> endpoints(run, data).clickhouse());
          awaitMoment(chains, kill, login, List.of(run), "run");
        }
      }
      try (Chaintally run = Chaintally.start(command, FREE_PORTS)) {
        Endpoints endpoints = endpoints(run, data);
        finish(chains, endpoints.clickhouse(), List.of(run), Services.of(data, endpoints)::topics);
      }
    }
  }

  /** Most kills come once all networks move again. The others hit a start or a recovery. */
  private void awaitMoment(
      LiveChains chains,
      int kill,
      Supplier<ClickHouseLogin> login,
      Collection<Chaintally> running,
      String victim)
      throws InterruptedException {
    Stopwatch waited = Stopwatch.createStarted();
    boolean early = random.nextInt(5) == 0;
    if (!early) {
      // The head in a commit is the one that ingest saw, so it moves only if every stage works.
      List<Callable<Long>> heads =
          Lists.transform(
              chains.networks,
              each ->
                  () ->
                      new Tables(login.get(), each.name())
                          .number("SELECT max(head_height) FROM status"));
      List<Long> before =
          heads.stream().map(head -> awaitValue(running, head, any -> true)).toList();
      for (int i = 0; i < heads.size(); i++) {
        long moved = before.get(i) + 2;
        awaitValue(running, heads.get(i), head -> head > moved);
      }
    }
    System.out.printf(
        "Seed %d, kill %d: %s, %s%n",
        SEED, kill + 1, victim, early ? "early" : "after waiting " + waited);
    Thread.sleep(random.nextInt(early ? 6000 : 1500));
  }

  private static void finish(
      LiveChains chains,
      ClickHouseLogin login,
      Collection<Chaintally> running,
      BiFunction<String, Integer, Topics> topics)
      throws Exception {
    chains.stopMining();
    awaitValue(running, () -> chains.areIndexedIn(login), done -> done);
    chains.assertSameAsACleanRun(login);
    for (LiveChains.Network network : chains.networks) {
      Tables tables = new Tables(login, network.name());
      TopicState consumed = new TopicState(topics.apply(network.name(), network.shards()));
      // Audits go on, so the topics and the tables agree only between two of them.
      await().atMost(PATIENCE).untilAsserted(() -> consumed.assertSameAs(tables));
      assertThat(tables.number("SELECT epoch FROM status"))
          .as("%s needed no repair", network.name())
          .isEqualTo(1);
    }
  }

  @CanIgnoreReturnValue
  static <T> T awaitValue(Collection<Chaintally> running, Callable<T> value, Predicate<T> wanted) {
    return await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(200))
        .failFast(() -> running.forEach(Chaintally::assertRunning))
        .ignoreExceptions()
        .until(value, wanted);
  }

  static Endpoints endpoints(Chaintally run, Path data) {
    run.awaitOutput("Chaintally is up");
    return DataFolder.endpoints(data).orElseThrow();
  }
}
