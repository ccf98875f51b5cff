package io.chaintally.app;

import com.fasterxml.jackson.core.type.TypeReference;
import com.google.common.util.concurrent.MoreExecutors;
import io.chaintally.app.embedded.PrivateFiles;
import io.chaintally.app.nft.NftJob;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.ingest.evm.EvmSettings;
import io.chaintally.ingest.evm.nft.NftSettings;
import io.chaintally.ingest.evm.nft.Wire;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.simnode.algorand.AlgorandChain;
import io.chaintally.simnode.algorand.AlgorandConfig;
import io.chaintally.simnode.algorand.AlgorandNode;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.sink.Retention;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** The demo's simulated chains. They follow a fixed script, so a restart replays it and goes on. */
public final class DemoChains implements AutoCloseable {
  public static final String EVM = "demo";
  public static final String ALGORAND = "demo-algorand";

  private static final String FILE = "demo.json";
  private static final long SEED = 1;
  private static final Duration STEP = ChainConfig.demo(SEED).blockInterval();
  private static final int FIRST_BLOCKS = 300;
  private static final int NFTS_PER_SECOND = 200;
  private static final int FIRST_ROUNDS = 1_000;
  private static final int STEPS_PER_REORGANISATION = 10;

  /**
   * @param startSecond when the first blocks had all been made
   */
  private record Saved(long startSecond, long steps) {}

  private final Path file;
  private final Path genesisFile;
  private final EvmChain evm;
  private final AlgorandChain algorand;
  private final EvmNode evmNode;
  private final AlgorandNode algorandNode;
  private final ScheduledExecutorService miner = Executors.newSingleThreadScheduledExecutor();
  private Saved saved;

  public DemoChains(Path folder) throws IOException {
    file = folder.resolve(FILE);
    saved =
        PrivateFiles.read(file, new TypeReference<Saved>() {})
            .orElseGet(() -> new Saved(Instant.now().getEpochSecond(), 0));
    PrivateFiles.write(file, saved);
    Instant start = Instant.ofEpochSecond(saved.startSecond());
    evm =
        new EvmChain(
            ChainConfig.demo(SEED).withGenesisTime(start.minus(STEP.multipliedBy(FIRST_BLOCKS))));
    algorand =
        new AlgorandChain(
            AlgorandConfig.demo(SEED)
                .withGenesisTime(
                    start.minus(AlgorandConfig.ROUND_TIME.multipliedBy(FIRST_ROUNDS))));
    genesisFile = Files.writeString(folder.resolve("genesis.json"), evm.genesisJson());
    evm.mine(FIRST_BLOCKS);
    algorand.mine(FIRST_ROUNDS);
    LongStream.rangeClosed(1, saved.steps()).forEach(this::play);
    evmNode = EvmNode.start(evm);
    algorandNode = AlgorandNode.blockServer(algorand);
  }

  public static boolean isIn(Path folder) {
    return Files.exists(folder.resolve(FILE));
  }

  public List<NetworkPlan> plans() {
    IndexRange all = new IndexRange(null, null);
    RpcClient rpc = new RpcClient(List.of(new Provider(evmNode.url().toString())), null);
    return List.of(
        NetworkPlan.evm(
                EVM,
                rpc,
                new EvmSettings(genesisFile, EvmSettings.DEFAULT_REORG_DEPTH, Set.of()),
                all,
                1,
                Retention.DEFAULT)
            .withNfts(new NftJob(rpc, NftSettings.inline(NFTS_PER_SECOND), Wire.SYSTEM)),
        NetworkPlan.algorand(
            ALGORAND,
            AlgorandSettings.of(algorandNode.url()),
            StakeRules.DEFAULT,
            all,
            1,
            Retention.DEFAULT));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It runs until close.
  public void startMining() {
    miner.scheduleWithFixedDelay(
        this::step, STEP.toMillis(), STEP.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    MoreExecutors.shutdownAndAwaitTermination(miner, Duration.ofSeconds(5));
    evmNode.close();
    algorandNode.close();
    algorand.close();
  }

  private void step() {
    // Saved first, so that the index never holds a block that a replay would not reach.
    saved = new Saved(saved.startSecond(), saved.steps() + 1);
    PrivateFiles.write(file, saved);
    play(saved.steps());
  }

  private void play(long step) {
    int depth = step % STEPS_PER_REORGANISATION == 0 ? 1 + (int) (step % 3) : 0;
    evm.reorganise(depth, depth + 1);
    algorand.mine(
        FIRST_ROUNDS
            + STEP.multipliedBy(step).dividedBy(AlgorandConfig.ROUND_TIME)
            - algorand.latest());
  }
}
