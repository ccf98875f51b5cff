package io.chaintally.app.readings;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.simnode.evm.TokenKind;
import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;

class OpeningBalancesTest {
  private static final int START = 30;

  @Test
  void everyChangeIsExactFromMidChainThroughARestartAndAReorganisation() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(73).withMulticall(10));
    chain.mine(45);
    try (EvmNode node = EvmNode.start(chain)) {
      Indexer.Setup setup = Indexer.of(node.url()).from(START).shards(3);
      try (Indexer indexer = setup.start()) {
        indexer.awaitBlock(45, chain.head().hash());
        chain.reorganise(12, 20);
        indexer.awaitBlock(53, chain.head().hash());
      }
      chain.reorganise(4, 30);
      try (Indexer indexer = setup.start()) {
        Truth truth = new Truth(chain, indexer, START);
        truth.awaitSettled();

        String spam = chain.head().tokens(TokenKind.SPAM).get(0).address();
        assertThat(truth.unreliable()).containsExactly(spam);
        assertThat(truth.coverage(chain.head().tokens(TokenKind.ERC20).get(0).address()))
            .isEqualTo("partial");
        truth.assertEveryNamedHolderIsRight();
        assertChangesAreTheLedgers(chain, indexer, spam);
        assertOpeningsAreKnown(chain, indexer, spam);
      }
    }
  }

  @Test
  void withAPrunedNodeOldBalancesStayUnknownAndTheAuditFillsTheHead() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(74));
    chain.mine(90);
    NodeOptions pruned = NodeOptions.defaults().withTraces(false).withStateHistory(8);
    try (EvmNode node = EvmNode.start(chain, pruned);
        Indexer indexer = Indexer.of(node.url()).from(START).start()) {
      Truth truth = new Truth(chain, indexer, START);
      truth.awaitSettled();

      String old = chain.head().tokens(TokenKind.ERC20).get(0).address();
      assertThat(indexer.get("/tokens/" + old).at("/data/coverageReason").asText())
          .contains("The node had no state old enough");
      assertThat(
              indexer.sql(
                  """
                  SELECT height >= 82, countIf(balance IS NULL) > 0, countIf(balance IS NOT NULL) > 0
                  FROM balance_changes WHERE token = '%s' GROUP BY 1 ORDER BY 1
                  """
                      .formatted(old)))
          .containsExactly(List.of("0", "1", "0"), List.of("1", "0", "1"));
      truth.assertEveryNamedHolderIsRight();
    }
  }

  private static void assertChangesAreTheLedgers(EvmChain chain, Indexer indexer, String spam) {
    List<List<String>> changes =
        indexer.sql(
            "SELECT height, token, address, delta, balance, correction FROM balance_changes"
                + " WHERE token != '%s'".formatted(spam));
    assertThat(changes).hasSizeGreaterThan(1000);
    for (List<String> row : changes) {
      long height = Long.parseLong(row.get(0));
      BigInteger after = chain.at(height).balance(row.get(1), row.get(2));
      BigInteger before = chain.at(height - 1).balance(row.get(1), row.get(2));
      assertThat(row)
          .isEqualTo(
              Expected.row(height, row.get(1), row.get(2), after.subtract(before), after, false));
    }
  }

  private static void assertOpeningsAreKnown(EvmChain chain, Indexer indexer, String spam) {
    List<List<String>> latecomers =
        indexer.sql(
            """
            SELECT token, address, argMin(balance, height) != argMin(delta, height) AS held_before
            FROM balance_changes WHERE token != '%s'
            GROUP BY token, address HAVING min(height) > %d AND (held_before OR token != 'native')
            ORDER BY token, address LIMIT 4 BY token = 'native', held_before
            """
                .formatted(spam, START));
    assertThat(latecomers).hasSizeGreaterThan(8);
    for (List<String> row : latecomers) {
      String path =
          "/addresses/%s/balances?token=%s&at=%d".formatted(row.get(1), row.get(0), START);
      assertThat(indexer.get(path).at("/data/0/balance").asText())
          .as(path)
          .isEqualTo(chain.at(START).balance(row.get(0), row.get(1)).toString());
    }
  }
}
