package io.chaintally.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.app.embedded.EmbeddedClickHouse.User;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.sink.Retention;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class SinkRecoveryTest {
  @Test
  void aBatchWithoutItsCommitIsInvisibleAndCountsOnceWhenRepeated() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(21));
    chain.mine(30);
    try (EvmNode node = EvmNode.start(chain)) {
      Indexer.Setup setup = Indexer.of(node.url()).genesis(chain.genesisJson());
      try (Indexer indexer = setup.start()) {
        indexer.awaitBlock(30, chain.head().hash());
        indexer.awaitUntil(() -> indexer.pipeline().status().done());
        List<List<String>> before = indexer.sql("SELECT * FROM balances");

        indexer.sql("ALTER TABLE _commits ADD CONSTRAINT refuse CHECK height <= 30", User.SINK);
        chain.mine(10);
        indexer.awaitUntil(
            () ->
                !indexer
                    .sql("SELECT 1 FROM _token_days WHERE since > (SELECT sequence FROM status)")
                    .isEmpty());
        mergeEverything(indexer);

        Expected.assertRows(indexer, "SELECT * FROM balances", before);
        assertThat(indexer.sql("SELECT max(height) FROM transfers"))
            .isEqualTo(List.of(List.of("30")));

        // The topics run on, so the repeated batch ends elsewhere and nets other changes away.
        chain.reorganise(4, 20);
        indexer.awaitUntil(() -> indexer.pipeline().status().targetHeight() == chain.height());
      }

      try (Indexer indexer = setup.start()) {
        indexer.sql("ALTER TABLE _commits DROP CONSTRAINT refuse", User.SINK);
        indexer.awaitBlock(chain.height(), chain.head().hash());

        new Expected(chain).assertViews(indexer);
        mergeEverything(indexer);
        new Expected(chain).assertViews(indexer);
      }
    }
  }

  @Test
  void aBatchThatFailsHalfwayIsRepeatedAndOldVersionsArePurged() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(22));
    chain.mine(20);
    Retention brief = new Retention(Duration.ofDays(1), 1 << 30, Duration.ofSeconds(4));
    try (EvmNode node = EvmNode.start(chain);
        Indexer indexer =
            Indexer.of(node.url()).genesis(chain.genesisJson()).retention(brief).start()) {
      indexer.awaitUntil(() -> indexer.pipeline().status().done());
      indexer.sql("ALTER TABLE _token_days ADD CONSTRAINT refuse CHECK since = 0", User.SINK);
      chain.mine(20);
      indexer.awaitUntil(
          () ->
              !indexer
                  .sql("SELECT 1 FROM _holdings WHERE since > (SELECT sequence FROM status)")
                  .isEmpty());
      indexer.sql("ALTER TABLE _token_days DROP CONSTRAINT refuse", User.SINK);
      indexer.awaitUntil(() -> indexer.pipeline().status().indexedHeight() == 40);
      assertThat(
              indexer.sql(
                  "SELECT address FROM _ranks GROUP BY token, inverse, address, since"
                      + " HAVING countIf(opened) != 1 OR countIf(until < 1000) > 1"))
          .as("versions that are not opened once and closed at most once")
          .isEmpty();
      mergeEverything(indexer);

      indexer.awaitUntil(
          () -> indexer.sql("SELECT 1 FROM _ranks WHERE opened AND until < 1000").isEmpty());
      new Expected(chain).assertViews(indexer);
    }
  }

  @Test
  void blocksAreStoredWhileAPurgeIsUnderWay() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(23));
    chain.mine(5);
    Retention brief = new Retention(Duration.ofDays(1), 1 << 30, Duration.ofSeconds(2));
    try (EvmNode node = EvmNode.start(chain);
        Indexer indexer = Indexer.of(node.url()).retention(brief).start()) {
      indexer.awaitUntil(() -> indexer.pipeline().status().done());
      indexer.sql("SYSTEM STOP MERGES _holdings", User.SINK);
      chain.mine(1);
      String purging =
          "SELECT 1 FROM system.mutations WHERE database = currentDatabase() AND table = '_holdings' AND NOT is_done";
      indexer.awaitUntil(() -> !indexer.sql(purging, User.SINK).isEmpty());

      chain.mine(1);
      indexer.awaitUntil(() -> indexer.tables().isAt(7, chain.head().hash()));
      assertThat(indexer.sql(purging, User.SINK)).isNotEmpty();
    }
  }

  private static void mergeEverything(Indexer indexer) {
    for (String table : List.of("_holdings", "_ranks", "_tokens", "_token_days", "_changes")) {
      indexer.sql("OPTIMIZE TABLE " + table + " FINAL", User.SINK);
    }
  }
}
