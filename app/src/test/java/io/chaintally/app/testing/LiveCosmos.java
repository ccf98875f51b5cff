package io.chaintally.app.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.simnode.cosmos.CosmosChain;
import io.chaintally.simnode.cosmos.CosmosConfig;
import io.chaintally.simnode.cosmos.CosmosNode;
import io.chaintally.simnode.cosmos.CosmosNodeOptions;
import io.chaintally.simnode.cosmos.Names;
import java.util.List;

/** A Cosmos chain behind a faulty node, whose events change their encoding on the way. */
public final class LiveCosmos implements AutoCloseable {
  public static final String NETWORK = "zone";

  private final CosmosChain chain;
  private final CosmosNode faulty;

  public LiveCosmos(long seed) {
    chain = new CosmosChain(CosmosConfig.small(seed));
    chain.mine(200);
    faulty = new CosmosNode(chain, CosmosNodeOptions.ARCHIVE.upgradedAt(100));
    faulty.faults().inject(0.05);
  }

  /** Its entry under {@code networks} in a YAML file. */
  public String config() {
    return "%s: {chain: cosmos, rpc: \"%s\", cw20: %s, wasmContracts: %s, shards: 2}"
        .formatted(NETWORK, faulty.url(), Names.CW20, Names.VAULT);
  }

  public void mine(int blocks) {
    chain.mine(blocks);
  }

  public boolean isIndexedIn(ClickHouseLogin login) {
    return new Tables(login, NETWORK).isAt(chain.height(), chain.head().hash());
  }

  /** Compares every view with a run that nothing disturbed, and the balances with the ledger. */
  public void assertSameAsACleanRun(ClickHouseLogin login) throws Exception {
    Tables tables = new Tables(login, NETWORK);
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
