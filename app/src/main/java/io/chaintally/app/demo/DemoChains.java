package io.chaintally.app.demo;

import com.fasterxml.jackson.core.type.TypeReference;
import com.google.common.util.concurrent.MoreExecutors;
import io.chaintally.app.DataFolder;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.embedded.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** The demo's simulated chains. They follow a fixed script, so a restart replays it and goes on. */
public final class DemoChains implements AutoCloseable {
  public static final String EVM = "demo";

  private static final String FILE = "demo.json";

  /**
   * @param startSecond when the first blocks had all been made
   */
  private record Saved(long startSecond, long steps) {}

  private final Path file;
  private final List<DemoChain> chains = new ArrayList<>();
  private final ScheduledExecutorService miner = Executors.newSingleThreadScheduledExecutor();
  private final DemoProgramme programme;
  private Saved saved;

  public DemoChains(Path folder) throws IOException {
    file = folder.resolve(FILE);
    saved =
        PrivateFiles.read(file, new TypeReference<Saved>() {})
            .orElseGet(() -> new Saved(Instant.now().getEpochSecond(), 0));
    PrivateFiles.write(file, saved);
    Instant start = Instant.ofEpochSecond(saved.startSecond());
    EvmDemo evm = new EvmDemo(start, folder);
    programme = evm.programme();
    chains.add(evm);
    chains.add(new AlgorandDemo(start));
    chains.add(new HathorDemo(start));
    chains.add(new BitcoinDemo(start));
    chains.add(new CosmosDemo(start));
    LongStream.rangeClosed(1, saved.steps()).forEach(this::play);
  }

  public static boolean isIn(Path folder) {
    return Files.exists(folder.resolve(FILE));
  }

  public DemoProgramme programme() {
    return programme;
  }

  /** Each chain's plan, whose node is noted in the folder for verify. */
  public List<NetworkPlan> plans(DataFolder folder) {
    List<NetworkPlan> plans = new ArrayList<>();
    for (DemoChain chain : chains) {
      NetworkPlan plan = chain.plan();
      folder.saveNodes(plan.name(), List.of(new DataFolder.Node(chain.nodeUrl(), Map.of(), null)));
      plans.add(plan);
    }
    return plans;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It runs until close.
  public void startMining() {
    long pause = DemoChain.STEP.toMillis();
    miner.scheduleWithFixedDelay(this::step, pause, pause, TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    MoreExecutors.shutdownAndAwaitTermination(miner, Duration.ofSeconds(5));
    chains.forEach(DemoChain::close);
  }

  private void step() {
    // Saved first, so that the index never holds a block that a replay would not reach.
    saved = new Saved(saved.startSecond(), saved.steps() + 1);
    PrivateFiles.write(file, saved);
    play(saved.steps());
  }

  private void play(long step) {
    chains.forEach(chain -> chain.play(step));
  }
}
