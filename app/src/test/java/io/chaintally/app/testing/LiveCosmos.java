package io.chaintally.app.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.simnode.cosmos.CosmosChain;
import io.chaintally.simnode.cosmos.CosmosConfig;
import io.chaintally.simnode.cosmos.CosmosNode;
import io.chaintally.simnode.cosmos.CosmosNodeOptions;
import io.chaintally.simnode.cosmos.Names;
import java.nio.file.Path;
import java.util.List;

/** A Cosmos chain behind a faulty node, whose events change their encoding on the way. */
public final class LiveCosmos implements LiveChain {

  private final CosmosChain chain;
  private final CosmosNode faulty;

  public LiveCosmos(long seed) {
    chain = new CosmosChain(CosmosConfig.small(seed));
    chain.mine(200);
    faulty = new CosmosNode(chain, CosmosNodeOptions.ARCHIVE.upgradedAt(100));
    faulty.faults().inject(0.05);
  }

  @Override
  public String options(Path folder) {
    return "chain: cosmos, rpc: \"%s\", cw20: %s, wasmContracts: %s"
        .formatted(faulty.url(), Names.CW20, Names.VAULT);
  }

  @Override
  public void step(int replaced, int added) {
    chain.mine(added);
  }

  @Override
  public boolean isIndexedIn(Tables tables) {
    return tables.isAt(chain.height(), chain.head().hash());
  }

  @Override
  public void assertSameAsACleanRun(Tables tables) throws Exception {
    try (CosmosNode sound = new CosmosNode(chain);
        Indexer clean = CosmosSetup.start(CosmosSetup.SIMULATED, CosmosSetup.ALL, 1, sound.url())) {
      clean.awaitBlock(chain.height(), chain.head().hash());
      tables.assertSameAs(clean.tables().dump());
    }
    assertThat(tables.sql("SELECT DISTINCT coverage FROM tokens"))
        .containsExactly(List.of("complete"));
    assertThat(CosmosSetup.balances(tables)).isEqualTo(CosmosSetup.ledger(chain, chain.height()));
  }

  @Override
  public void close() {
    faulty.close();
  }
}
