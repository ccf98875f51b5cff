package io.chaintally.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.evm.EvmSettings;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.simnode.Fault;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.sink.Retention;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several providers, and chains with little in them, through the whole pipeline. */
class ProviderRoutingTest {
  private static final AtomicInteger NETWORKS = new AtomicInteger();
  private static final NodeOptions FULL = NodeOptions.defaults();

  @TempDir Path folder;

  @Test
  void providersThatLagLackOrServeAnotherChainAreRoutedAround() throws Exception {
    EvmChain chain = mined(ChainConfig.small(51), 90);
    try (EvmNode lagging = EvmNode.start(chain, FULL.withHeadStuckAt(70).withTraces(false));
        EvmNode other = EvmNode.start(mined(ChainConfig.small(52), 200));
        EvmNode pruned = EvmNode.start(chain, FULL.withStateHistory(3).withFirstBlock(40));
        EvmNode flaky = EvmNode.start(chain, FULL.withBlockReceipts(false));
        Indexer indexer = index(chain, lagging, other, pruned, flaky)) {
      flaky.faults().inject(0.1, Fault.SERVER_ERROR, Fault.CUT_OFF_BODY, Fault.NULL_RESULT);
      indexer.awaitBlock(90, chain.head().hash());
      chain.reorganise(4, 6);

      indexer.awaitBlock(92, chain.head().hash());
      new Expected(chain).assertViews(indexer);
    }
  }

  @Test
  void withEveryQuotaUsedUpIndexingWaitsAndLosesNothing() throws Exception {
    EvmChain chain = mined(ChainConfig.small(53), 10);
    try (EvmNode first = EvmNode.start(chain);
        EvmNode second = EvmNode.start(chain);
        Indexer indexer = index(chain, first, second)) {
      indexer.awaitBlock(10, chain.head().hash());
      int before = second.faults().requests();
      first.faults().refuse(402, "", null);
      second.faults().refuse(429, "Daily request limit exceeded", "1");
      chain.mine(20);
      indexer.awaitUntil(() -> second.faults().requests() > before + 1);

      second.faults().serve();

      indexer.awaitBlock(30, chain.head().hash());
      new Expected(chain).assertViews(indexer);
    }
  }

  @Test
  void aChainOfOnlyBlock0IdlesForDaysAndThenMinesInOneSecond() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(54));
    try (EvmNode node = EvmNode.start(chain, FULL.withoutFinality());
        Indexer indexer = index(chain, node)) {
      indexer.awaitBlock(0, chain.head().hash());
      Expected.assertRows(indexer, "SELECT * FROM balances", Expected.balanceRows(chain.head()));

      chain.follow(Clock.fixed(chain.head().time().plus(Duration.ofDays(9)), ZoneOffset.UTC));
      chain.mine(12);

      assertThat(chain.at(1).time()).isEqualTo(chain.at(12).time());
      indexer.awaitBlock(12, chain.head().hash());
      new Expected(chain).assertViews(indexer);
      // With no finalized tag, nothing is final this close to the head.
      assertThat(indexer.get("/status").at("/data/finalHeight").asLong(-1)).isEqualTo(-1);
    }
  }

  @Test
  void stalledFinalityHoldsNoBlockBackAndAllowsADeepReorganisation() throws Exception {
    EvmChain chain = mined(ChainConfig.small(55), 40);
    try (EvmNode node = EvmNode.start(chain, FULL.withFinalityDepth(2).withFinalityStuckAt(5));
        Indexer indexer = index(chain, node)) {
      indexer.awaitBlock(40, chain.head().hash());
      chain.reorganise(30, 31);

      indexer.awaitBlock(41, chain.head().hash());
      assertThat(indexer.get("/status").at("/data/finalHeight").asLong()).isEqualTo(5);
      new Expected(chain).assertViews(indexer);
    }
  }

  private Indexer index(EvmChain chain, EvmNode... nodes) throws Exception {
    Path genesis = Files.writeString(folder.resolve("genesis.json"), chain.genesisJson());
    List<Provider> providers =
        Stream.of(nodes).map(node -> new Provider(node.url().toString())).toList();
    return new Indexer(
        NetworkPlan.evm(
            "providers-" + NETWORKS.incrementAndGet(),
            new RpcClient(providers, null),
            new EvmSettings(genesis, EvmSettings.DEFAULT_REORG_DEPTH, Set.of()),
            new IndexRange(null, null),
            1,
            Retention.DEFAULT));
  }

  private static EvmChain mined(ChainConfig config, int blocks) {
    EvmChain chain = new EvmChain(config);
    chain.mine(blocks);
    return chain;
  }
}
