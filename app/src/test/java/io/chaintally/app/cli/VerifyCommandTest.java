package io.chaintally.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.app.testing.Chaintally;
import io.chaintally.app.testing.Chaintally.Outcome;
import io.chaintally.app.testing.Indexer;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.simnode.evm.TokenKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The index has the rebase's block without its corrections, which came some blocks later. */
class VerifyCommandTest {
  private static final EvmChain CHAIN =
      new EvmChain(ChainConfig.small(76).withTokens(TokenKind.REBASING).withMulticall(5));
  private static final int REBASE = 41;

  private static EvmNode node;
  private static Indexer indexer;

  @BeforeAll
  static void index() throws Exception {
    CHAIN.mine(REBASE - 1);
    CHAIN.mineRebase();
    CHAIN.mine(1);
    node = EvmNode.start(CHAIN);
    indexer = Indexer.of(node.url()).genesis(CHAIN.genesisJson()).start();
    indexer.awaitBlock(CHAIN.height(), CHAIN.head().hash());
    indexer.awaitUntil(() -> indexer.pipeline().status().done());
  }

  @AfterAll
  static void stop() {
    indexer.close();
    node.close();
  }

  @Test
  void aWholeTokenAndItsSupplyAgreeAtAPastBlock() throws Exception {
    String token = first(TokenKind.ERC20);
    Outcome outcome = verify(node, token, "--all", "--at", 30, "--format", "json");

    JsonNode answer = new ObjectMapper().readTree(outcome.out());
    assertThat(outcome.status()).isZero();
    assertThat(answer.get("data")).isEmpty();
    assertThat(answer.get("hash").asText()).isEqualTo(CHAIN.at(30).hash());
    assertThat(answer.at("/compared/balances").asInt())
        .isEqualTo(CHAIN.at(30).balances().get(token).size());
    assertThat(answer.at("/compared/supplies").asInt()).isOne();
  }

  @Test
  void aSampleHasTheSizeThatWasAskedFor() {
    for (int size : List.of(1, 2, 13, 30)) {
      assertThat(verify(node, "--token", "native", "--sample", size).err())
          .contains("No difference", "balances compared: " + size + ",");
    }
  }

  @Test
  void withNoTokenAllAreSampledAndOmissionsAreNamed() {
    Outcome outcome = verify(node, "--sample", 4);

    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.err())
        .contains("No difference", "coverage is partial: " + first(TokenKind.GENESIS));
  }

  @Test
  void eachDifferenceIsPrintedAndTheProgramExitsWithOne() throws Exception {
    String token = first(TokenKind.REBASING);
    List<String> expected = new ArrayList<>(List.of("token,address,indexed,node"));
    CHAIN
        .at(REBASE - 1)
        .balances()
        .get(token)
        .forEach(
            (holder, held) ->
                expected.add(
                    "%s,%s,%s,%s"
                        .formatted(token, holder, held, CHAIN.at(REBASE).balance(token, holder))));

    Outcome outcome =
        Chaintally.run(arguments(node, token, "--all", "--at", REBASE, "--format", "csv"));

    assertThat(outcome.status()).isOne();
    assertThat(outcome.out().lines()).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(outcome.err()).contains(expected.size() - 1 + " values differ from the node");
  }

  @Test
  void itFailsWhenItCouldCompareNothing() {
    try (EvmNode pruned = EvmNode.start(CHAIN, NodeOptions.defaults().withStateHistory(1));
        EvmNode other = EvmNode.start(new EvmChain(ChainConfig.small(77)))) {
      assertFails(verify(pruned, "native", "--at", 10), "the node has no state for block 10");
      assertFails(verify(other, "native"), "Cannot compare");
    }
    assertFails(verify(node, first(TokenKind.ERC20), "--at", 0), "Nothing could be compared");
    assertFails(verify(node, "--at", 99), "Block 99 is not indexed");
    assertFails(verify(node, "--all", "--sample", 3), "not both");
  }

  private static void assertFails(Outcome outcome, String message) {
    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.err()).contains(message).doesNotContain("No difference");
  }

  private static String first(TokenKind kind) {
    return CHAIN.head().tokens(kind).get(0).address();
  }

  private static List<String> arguments(EvmNode asked, Object... more) {
    return Stream.concat(
            Stream.of("verify", "--api", indexer.apiUrl(), "--rpc", asked.url()), Stream.of(more))
        .map(Object::toString)
        .toList();
  }

  private static Outcome verify(EvmNode asked, Object... more) {
    return InProcess.run(arguments(asked, more));
  }
}
