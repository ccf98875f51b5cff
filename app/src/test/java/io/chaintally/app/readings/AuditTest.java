package io.chaintally.app.readings;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.app.testing.Indexer;
import io.chaintally.simnode.evm.Addresses;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.TokenKind;
import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;

class AuditTest {
  private static final String STRANGER = "0x" + "5a".repeat(20);

  private final EvmChain chain =
      new EvmChain(ChainConfig.small(75).withTokens(TokenKind.REBASING, TokenKind.FEE_ON_TRANSFER));

  @Test
  void tokensThatLogsDoNotExplainAreFoundAndCorrectedOnEveryFork() throws Exception {
    chain.mine(40);
    String spam = first(TokenKind.SPAM);
    String toll = first(TokenKind.FEE_ON_TRANSFER);
    String rebasing = first(TokenKind.REBASING);
    try (EvmNode node = EvmNode.start(chain)) {
      Indexer.Setup setup = Indexer.of(node.url()).genesis(chain.genesisJson());
      try (Indexer indexer = setup.start()) {
        Truth truth = new Truth(chain, indexer, 0);
        assertSettles(truth, spam, toll);

        chain.mineRebase();
        assertSettles(truth, spam, toll, rebasing);

        chain.reorganise(1, 0);
        chain.mine(2);
        assertSettles(truth, spam, toll);

        // New blocks carry the readings of a token known to be unreliable.
        long known = chain.height();
        chain.mine(8);
        assertSettles(truth, spam, toll);
        List<List<String>> changes =
            indexer.sql(
                "SELECT height, address, balance, correction FROM balance_changes"
                    + " WHERE token = '%s' AND height > %d AND address != '%s'"
                        .formatted(toll, known, Addresses.FEE_COLLECTOR));
        assertThat(changes)
            .isNotEmpty()
            .allSatisfy(
                row ->
                    assertThat(row.subList(2, 4))
                        .containsExactly(
                            chain
                                .at(Long.parseLong(row.get(0)))
                                .balance(toll, row.get(1))
                                .toString(),
                            "false"));
      }
      chain.mineRebase();
      try (Indexer indexer = setup.start()) {
        assertSettles(new Truth(chain, indexer, 0), spam, toll, rebasing);
      }
    }
  }

  @Test
  void aHolderWhomNoLogNamesIsNoticedFromTheSupplyAndACoinFromItsSample() throws Exception {
    chain.mine(25);
    String token = first(TokenKind.ERC20);
    try (EvmNode node = EvmNode.start(chain);
        Indexer indexer = Indexer.of(node.url()).genesis(chain.genesisJson()).start()) {
      Truth truth = new Truth(chain, indexer, 0);
      truth.awaitSettled();
      assertThat(List.of(truth.coverage(token), truth.coverage("native"))).containsOnly("complete");

      BigInteger amount = BigInteger.TEN.pow(30);
      String richest = indexer.get("/tokens/native/holders").at("/data/0/address").asText();
      chain.mineSilentMint(token, STRANGER, amount);
      chain.mineSilentMint("native", richest, BigInteger.ONE);
      truth.awaitSettled();

      assertThat(indexer.get("/tokens/" + token).at("/data/coverageReason").asText())
          .contains("totalSupply exceeds the listed balances by " + amount);
      assertThat(truth.coverage("native")).isEqualTo("unreliable");
      assertThat(indexer.get("/tokens/native/holders").at("/data/0/balance").asText())
          .isEqualTo(chain.head().balance("native", richest).toString());
    }
  }

  private static void assertSettles(Truth truth, String... unreliable) {
    truth.awaitSettled();
    assertThat(truth.unreliable()).containsExactlyInAnyOrder(unreliable);
    truth.assertEveryNamedHolderIsRight();
  }

  private String first(TokenKind kind) {
    return chain.head().tokens(kind).get(0).address();
  }
}
