package io.chaintally.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.simnode.evm.Token;
import io.chaintally.simnode.evm.TokenKind;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Nodes that lack things, fail, or are not the ones that the data came from. */
class NodeBehaviourTest {
  @Test
  void faultyAnswersAreFetchedAgainAndNeverStored() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(31));
    chain.mine(120);
    try (EvmNode node = EvmNode.start(chain, NodeOptions.defaults().withBatchLimit(7));
        Indexer indexer = startThenSpoil(chain, node)) {
      indexer.awaitBlock(chain.height(), chain.head().hash());

      assertThat(node.faults().injected()).isGreaterThan(10);
      new Expected(chain).assertViews(indexer);
    }
  }

  @Test
  void addressesAreCountedOnce() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(36));
    chain.mine(30);
    try (EvmNode node = EvmNode.start(chain);
        Indexer indexer = Indexer.of(node.url()).genesis(chain.genesisJson()).start()) {
      indexer.awaitBlock(30, chain.head().hash());
      String seen =
          """
        SELECT uniqExact(address) FROM (
            SELECT arrayJoin([from_address, to_address, created_contract]) AS address FROM transactions
            UNION ALL SELECT arrayJoin([from_address, to_address]) AS party FROM transfers
                WHERE party != '0x0000000000000000000000000000000000000000'
            UNION ALL SELECT address FROM balance_changes)
        """;

      assertThat(indexer.sql(seen))
          .containsExactly(List.of(indexer.get("/status").at("/data/addresses").asText()));
    }
  }

  @Test
  void withoutDiffsTheNodeIsAskedAndThereIsNoNativeRichList() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(32));
    chain.mine(25);
    NodeOptions plain = NodeOptions.defaults().withTraces(false).withBlockReceipts(false);
    try (EvmNode node = EvmNode.start(chain, plain);
        Indexer indexer = Indexer.of(node.url()).start()) {
      indexer.awaitBlock(25, chain.head().hash());
      List<String> richest = Expected.richList(chain.at(12), "native").get(3);

      assertThat(indexer.get("/status").at("/data/nativeBalances").asText()).isEqualTo("node");
      assertThat(
              indexer
                  .get("/addresses/" + richest.get(0) + "/balances?token=native&at=12")
                  .at("/data/0/balance")
                  .asText())
          .isEqualTo(richest.get(1));
      assertThat(indexer.ask("/tokens/native/holders").status()).isEqualTo(422);
      assertThatThrownBy(
              () -> indexer.sql("SELECT * FROM balances_at(token = 'native', height = 3)"))
          .hasMessageContaining("No balances are indexed");
      Expected.assertRows(
          indexer,
          "SELECT * FROM balances WHERE token IN (SELECT token FROM tokens WHERE coverage = 'complete')",
          Expected.balanceRows(chain.head()).stream()
              .filter(row -> !row.get(0).equals("native"))
              .toList());
    }
  }

  @Test
  void fromMidChainOnlyYoungerTokensAreComplete() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(33));
    chain.mine(120);
    Ledger head = chain.head();
    long start = 40;
    while (chain.at(start - 1).time().equals(chain.at(start).time())) {
      start++;
    }
    try (EvmNode node = EvmNode.start(chain);
        Indexer indexer = Indexer.of(node.url()).from(chain.at(start).time()).start()) {
      indexer.awaitBlock(120, head.hash());

      assertThat(indexer.get("/status").at("/data/startHeight").asLong()).isEqualTo(start);
      Set<String> coverages = new HashSet<>();
      for (List<String> row :
          indexer.sql("SELECT token, coverage, supply FROM tokens WHERE token != 'native'")) {
        Token token = head.token(row.get(0)).orElseThrow();
        coverages.add(row.get(1));
        if (token.kind() == TokenKind.SPAM) {
          assertThat(row).isEqualTo(Expected.row(row.get(0), "unreliable", null));
        } else if (token.creationHeight() < start) {
          assertThat(row).isEqualTo(Expected.row(row.get(0), "partial", null));
        } else if (token.logsExplainBalances()) {
          assertThat(row).isEqualTo(Expected.row(row.get(0), "complete", head.supply(row.get(0))));
        }
      }
      assertThat(coverages).contains("partial", "complete");
      for (List<String> row :
          indexer.sql("SELECT height, token, address, delta, balance FROM balance_changes")) {
        if (Expected.isExplained(head, row.get(1))) {
          long height = Long.parseLong(row.get(0));
          BigInteger after = chain.at(height).balance(row.get(1), row.get(2));
          BigInteger before = chain.at(height - 1).balance(row.get(1), row.get(2));
          assertThat(row.get(3)).isEqualTo(after.subtract(before).toString());
          assertThat(row.get(4)).isEqualTo(after.toString());
        }
      }
      assertThat(indexer.ask("/tokens/native/holders?at=" + (start - 1)).status()).isEqualTo(422);
      assertThat(indexer.get("/tokens/native/holders").at("/data/0/share").isNull()).isTrue();
    }
  }

  @Test
  void anotherChainOrStartThanTheStoredOneIsRefused() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(34));
    chain.mine(5);
    try (EvmNode node = EvmNode.start(chain);
        EvmNode otherId = EvmNode.start(new EvmChain(ChainConfig.small(34).withChainId(5)));
        EvmNode otherGenesis = EvmNode.start(new EvmChain(ChainConfig.small(35)))) {
      Indexer.Setup setup = Indexer.of(node.url());
      try (Indexer indexer = setup.start()) {
        indexer.awaitBlock(5, chain.head().hash());
      }

      assertThatThrownBy(setup.rpc(otherId.url())::start)
          .hasMessageContaining("serves chain 5, and");
      assertThatThrownBy(setup.rpc(otherGenesis.url())::start)
          .hasMessageContaining("another chain");
      node.setOptions(NodeOptions.defaults().withTraces(false));
      assertThatThrownBy(setup.rpc(node.url())::start).hasMessageContaining("the node gives none");
      assertThatThrownBy(setup.from(2)::start).hasMessageContaining("from height 0, not 2");
    }
  }

  private static Indexer startThenSpoil(EvmChain chain, EvmNode node) throws Exception {
    Indexer indexer = Indexer.of(node.url()).genesis(chain.genesisJson()).start();
    node.faults().inject(0.2);
    return indexer;
  }
}
