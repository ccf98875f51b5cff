package io.chaintally.app.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.app.testing.AlgorandSetup;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.LiveChain;
import io.chaintally.app.testing.Tables;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.simnode.algorand.AlgorandChain;
import io.chaintally.simnode.algorand.AlgorandConfig;
import io.chaintally.simnode.algorand.AlgorandNode;
import java.nio.file.Path;

/** An Algorand follower that drops what it is told to. */
final class LiveAlgorand implements LiveChain {
  private final AlgorandChain chain;
  private final AlgorandNode follower;

  LiveAlgorand(long seed) {
    chain = new AlgorandChain(AlgorandConfig.small(seed));
    chain.mine(400);
    follower = AlgorandNode.follower(chain, 64);
  }

  @Override
  public String options(Path folder) {
    return "chain: algorand, rpc: \"%s\", stake: {ag10Days: 0, ag1kDays: 0}"
        .formatted(follower.url());
  }

  @Override
  public void step(int replaced, int added) {
    chain.mine(2L * added + 1);
  }

  @Override
  public boolean isIndexedIn(Tables tables) {
    return tables.isAt(chain.latest(), null);
  }

  @Override
  public void assertSameAsACleanRun(Tables tables) throws Exception {
    try (AlgorandNode server = AlgorandNode.blockServer(chain);
        Indexer clean = new AlgorandSetup(1).start(AlgorandSettings.of(server.url()))) {
      clean.awaitUntil(() -> isIndexedIn(clean.tables()));
      tables.assertSameAs(clean.tables().dump());
    }
    assertThat(tables.number("SELECT total FROM stake_rounds ORDER BY round DESC LIMIT 1"))
        .isEqualTo(chain.truth().totalStake(chain.latest() + 320));
  }

  @Override
  public void close() {
    follower.close();
    chain.close();
  }
}
