package io.chaintally.app.deployed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.MoreExecutors;
import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.app.testing.AlgorandSetup;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Tables;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.simnode.algorand.AlgorandChain;
import io.chaintally.simnode.algorand.AlgorandConfig;
import io.chaintally.simnode.algorand.AlgorandNode;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * An EVM chain that forks behind a faulty node, and an Algorand follower that drops what it is told
 * to.
 */
final class LiveChains implements AutoCloseable {
  static final String EVM = "forks";
  static final String ALGORAND = "votes";
  private static final int STEPS_PER_BACKFILL = 40;

  final EvmChain evm;
  final AlgorandChain algorand;
  private final EvmNode faulty;
  private final AlgorandNode follower;
  private final Random random;
  private final ScheduledExecutorService miner = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> mining;

  LiveChains(long seed) {
    random = new Random(seed);
    evm = new EvmChain(ChainConfig.small(seed));
    algorand = new AlgorandChain(AlgorandConfig.small(seed));
    evm.mine(200);
    algorand.mine(400);
    faulty = EvmNode.start(evm);
    faulty.faults().inject(0.2);
    follower = AlgorandNode.follower(algorand, 64);
    mining = miner.scheduleWithFixedDelay(this::step, 1, 1, TimeUnit.SECONDS);
  }

  /** The networks' part of a YAML file. */
  String config(Path folder) throws IOException {
    return """
        networks:
          %s: {rpc: "%s", genesis: "%s", shards: 3}
          %s: {chain: algorand, rpc: "%s", stake: {ag10Days: 0, ag1kDays: 0}}
        """
        .formatted(
            EVM,
            faulty.url(),
            Files.writeString(folder.resolve("genesis.json"), evm.genesisJson()),
            ALGORAND,
            follower.url());
  }

  void stopMining() {
    assertThat(mining).as("the miner has not failed").isNotDone();
    MoreExecutors.shutdownAndAwaitTermination(miner, Duration.ofSeconds(30));
  }

  boolean areIndexedIn(ClickHouseLogin login) {
    return new Tables(login, EVM).isAt(evm.height(), evm.head().hash())
        && new Tables(login, ALGORAND).isAt(algorand.latest(), null);
  }

  /**
   * Compares every view with a run that nothing disturbed, and the balances and stake with the
   * ledgers.
   */
  void assertSameAsACleanRun(ClickHouseLogin login) throws Exception {
    try (EvmNode sound = EvmNode.start(evm);
        AlgorandNode server = AlgorandNode.blockServer(algorand);
        Indexer blocks = Indexer.of(sound.url()).genesis(evm.genesisJson()).start();
        Indexer rounds = new AlgorandSetup(1).start(AlgorandSettings.of(server.url()))) {
      await()
          .atMost(Duration.ofMinutes(15))
          .until(
              () ->
                  blocks.tables().isAt(evm.height(), evm.head().hash())
                      && rounds.tables().isAt(algorand.latest(), null));
      new Tables(login, EVM).assertSameAs(blocks.tables().dump());
      new Tables(login, ALGORAND).assertSameAs(rounds.tables().dump());
    }
    assertThat(
            Expected.sorted(
                new Tables(login, EVM)
                    .sql(
                        "SELECT * FROM balances WHERE token IN (SELECT token FROM tokens WHERE coverage = 'complete')")))
        .isEqualTo(Expected.sorted(Expected.balanceRows(evm.head())));
    assertThat(
            new Tables(login, ALGORAND)
                .number("SELECT total FROM stake_rounds ORDER BY round DESC LIMIT 1"))
        .isEqualTo(algorand.truth().totalStake(algorand.latest() + 320));
  }

  @Override
  public void close() {
    miner.shutdownNow();
    faulty.close();
    follower.close();
    algorand.close();
  }

  private void step() {
    boolean backfill = random.nextInt(STEPS_PER_BACKFILL) == 0;
    int depth = random.nextInt(3) == 0 ? 1 + random.nextInt(6) : 0;
    evm.reorganise(depth, depth + (backfill ? 100 : 1));
    algorand.mine(backfill ? 200 : 3);
  }
}
