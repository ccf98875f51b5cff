package io.chaintally.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Stack;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import java.util.Objects;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What stops the sink for a while must say so, and lose nothing. */
class PauseTest {
  private final EvmChain chain = new EvmChain(ChainConfig.small(32));

  @Test
  void aFullDiskPausesIndexing() throws Exception {
    chain.mine(20);
    try (EvmNode node = EvmNode.start(chain)) {
      Indexer.Setup setup = Indexer.of(node.url()).genesis(chain.genesisJson());
      try (Indexer indexer = new Indexer(setup.plan(), 1L << 60)) {
        indexer.awaitUntil(() -> problems(indexer).contains("less than the reserve"));
        assertThat(indexer.get("/status").get("indexedHeight").isNull()).isTrue();
      }
      try (Indexer indexer = new Indexer(setup.plan(), 1)) {
        indexer.awaitBlock(20, chain.head().hash());
        new Expected(chain).assertViews(indexer);
      }
    }
  }

  @Test
  void anEngineThatIsKilledIsStartedAgain() throws Exception {
    chain.mine(20);
    try (EvmNode node = EvmNode.start(chain);
        Indexer indexer = Indexer.of(node.url()).genesis(chain.genesisJson()).start()) {
      indexer.awaitBlock(20, chain.head().hash());

      Stack.platform().clickHouse().process().destroyForcibly();
      chain.reorganise(3, 10);

      indexer.awaitUntil(() -> problems(indexer).contains("sink is paused: ClickHouse"));
      indexer.awaitBlock(27, chain.head().hash());
      indexer.awaitUntil(() -> problems(indexer).isEmpty());
      new Expected(chain).assertViews(indexer);
    }
  }

  private static String problems(Indexer indexer) {
    return indexer.pipeline().health().stream()
        .map(Pipeline.StageHealth::problem)
        .filter(Objects::nonNull)
        .collect(Collectors.joining(" "));
  }
}
