package io.chaintally.app.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.LiveChain;
import io.chaintally.app.testing.Tables;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** An EVM chain that forks behind a faulty node. */
final class LiveEvm implements LiveChain {
  final EvmChain chain;
  private final EvmNode faulty;

  LiveEvm(long seed) {
    chain = new EvmChain(ChainConfig.small(seed));
    chain.mine(200);
    faulty = EvmNode.start(chain);
    faulty.faults().inject(0.2);
  }

  @Override
  public String options(Path folder) throws IOException {
    return "rpc: \"%s\", genesis: \"%s\""
        .formatted(
            faulty.url(), Files.writeString(folder.resolve("genesis.json"), chain.genesisJson()));
  }

  @Override
  public void step(int replaced, int added) {
    chain.reorganise(replaced, replaced + added);
  }

  @Override
  public boolean isIndexedIn(Tables tables) {
    return tables.isAt(chain.height(), chain.head().hash());
  }

  @Override
  public void assertSameAsACleanRun(Tables tables) throws Exception {
    try (EvmNode sound = EvmNode.start(chain);
        Indexer clean = Indexer.of(sound.url()).genesis(chain.genesisJson()).start()) {
      clean.awaitUntil(() -> isIndexedIn(clean.tables()));
      tables.assertSameAs(clean.tables().dump());
    }
    String complete =
        "SELECT * FROM balances WHERE token IN (SELECT token FROM tokens WHERE coverage = 'complete')";
    assertThat(Expected.sorted(tables.sql(complete)))
        .isEqualTo(Expected.sorted(Expected.balanceRows(chain.head())));
  }

  @Override
  public void close() {
    faulty.close();
  }
}
