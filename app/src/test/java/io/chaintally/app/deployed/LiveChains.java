package io.chaintally.app.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.MoreExecutors;
import io.chaintally.app.bitcoin.LiveBitcoin;
import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.app.hathor.LiveHathor;
import io.chaintally.app.testing.LiveChain;
import io.chaintally.app.testing.LiveCosmos;
import io.chaintally.app.testing.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Chains that are mined side by side, with forks and now and then a backfill. */
final class LiveChains implements AutoCloseable {
  static final String EVM = "forks";
  private static final int STEPS_PER_BACKFILL = 40;

  record Network(String name, int shards, LiveChain chain) {}

  final LiveEvm evm;
  final List<Network> networks = new ArrayList<>();
  private final Random random;
  private final ScheduledExecutorService miner = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> mining;

  static LiveChains ofTwoFamilies(long seed) {
    return new LiveChains(seed);
  }

  static LiveChains ofEveryFamily(long seed) {
    return new LiveChains(
        seed,
        new Network("coins", 1, new LiveBitcoin(seed)),
        new Network("zone", 2, new LiveCosmos(seed)),
        new Network("dag", 2, new LiveHathor(seed)));
  }

  private LiveChains(long seed, Network... others) {
    random = new Random(seed);
    evm = new LiveEvm(seed);
    networks.add(new Network(EVM, 3, evm));
    networks.add(new Network("votes", 1, new LiveAlgorand(seed)));
    networks.addAll(List.of(others));
    mining = miner.scheduleWithFixedDelay(this::step, 1, 1, TimeUnit.SECONDS);
  }

  /** The networks' part of a YAML file. */
  String config(Path folder) throws IOException {
    StringBuilder yaml = new StringBuilder("networks:\n");
    for (Network each : networks) {
      yaml.append(
          "  %s: {shards: %d, %s}\n"
              .formatted(each.name(), each.shards(), each.chain().options(folder)));
    }
    return yaml.toString();
  }

  void stopMining() {
    assertThat(mining).as("the miner has not failed").isNotDone();
    MoreExecutors.shutdownAndAwaitTermination(miner, Duration.ofSeconds(30));
  }

  boolean areIndexedIn(ClickHouseLogin login) {
    return networks.stream()
        .allMatch(each -> each.chain().isIndexedIn(new Tables(login, each.name())));
  }

  /** All at once, since a clean run mostly waits. */
  void assertSameAsACleanRun(ClickHouseLogin login)
      throws InterruptedException, ExecutionException {
    List<Callable<Network>> checks = new ArrayList<>();
    for (Network each : networks) {
      checks.add(
          () -> {
            each.chain().assertSameAsACleanRun(new Tables(login, each.name()));
            return each;
          });
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Network> check : threads.invokeAll(checks)) {
        check.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  @Override
  public void close() {
    miner.shutdownNow();
    networks.forEach(each -> each.chain().close());
  }

  private void step() {
    int added = random.nextInt(STEPS_PER_BACKFILL) == 0 ? 100 : 1;
    int replaced = random.nextInt(3) == 0 ? 1 + random.nextInt(6) : 0;
    networks.forEach(each -> each.chain().step(replaced, added));
  }
}
