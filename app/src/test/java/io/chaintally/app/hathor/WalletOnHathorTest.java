package io.chaintally.app.hathor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import io.chaintally.app.cli.WalletUser;
import io.chaintally.app.testing.Indexer;
import io.chaintally.chains.hathor.StepId;
import io.chaintally.simnode.hathor.HathorChain;
import io.chaintally.simnode.hathor.HathorConfig;
import io.chaintally.simnode.hathor.HathorNode;
import io.chaintally.simnode.hathor.HathorTruth;
import io.chaintally.simnode.hathor.Move;
import java.util.List;
import org.junit.jupiter.api.Test;

class WalletOnHathorTest {
  @Test
  void aBookAddsUpAndGivesAVoidedPaymentBack() throws Exception {
    HathorChain chain = new HathorChain(HathorConfig.small(5), 200);
    String payment;
    do {
      chain.play(Move.PAY);
      payment = StepId.parse(chain.truth().stepHash()).vertex();
      chain.play(Move.WIN_CONFLICT);
    } while (!chain.truth().voided().contains(payment));
    try (HathorNode node = new HathorNode(chain);
        Indexer indexer = new Indexer(Hathors.plan(node.url(), 2))) {
      Hathors.await(indexer, chain.truth());
      checkThePayersBook(indexer, chain.truth(), payment);
    }
  }

  private static void checkThePayersBook(Indexer indexer, HathorTruth now, String voided)
      throws Exception {
    WalletUser user = WalletUser.of(indexer);
    List<String> payers =
        indexer
            .get("/transactions/" + voided + "/transfers")
            .get("data")
            .findValues("from")
            .stream()
            .filter(JsonNode::isTextual)
            .map(JsonNode::asText)
            .limit(1)
            .toList();

    List<JsonNode> rows =
        user.accountsFor(
            payers,
            Maps.transformValues(
                now.holdings(), held -> Maps.transformValues(held, HathorTruth.Holding::total)));

    assertThat(rows)
        .filteredOn(row -> row.get("transaction").asText().equals(voided))
        .isNotEmpty()
        .allMatch(
            row ->
                row.get("change").asText().equals("0")
                    && row.get("note").asText().equals("voided"));
    assertThat(rows).allMatch(row -> row.hasNonNull("transaction"));
    assertThat(user.does("neighbours")).doesNotContain(voided);
    assertThat(user.does("transaction", voided)).contains("voided").doesNotContain("net effect");
  }
}
