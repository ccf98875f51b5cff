package io.chaintally.app.recorded;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.app.testing.Indexer;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.web3j.utils.Numeric;

class RecordedDiffsTest {
  private static final BigInteger GWEI = BigInteger.TEN.pow(9);

  @Test
  void nativeDeltasOfAMainnetBlockAreItsTransactionsAndWithdrawals() throws Exception {
    Recordings.assumePresent();
    Answers block = Answers.of(Recordings.json("ethereum-22244135.json.gz"));
    Map<String, BigInteger> deltas = new HashMap<>();
    Recordings.json("expected/ethereum-22244135.native-deltas.json")
        .forEachEntry((address, delta) -> deltas.put(address, new BigInteger(delta.asText())));
    for (JsonNode withdrawal : block.block().required("withdrawals")) {
      BigInteger wei = Numeric.toBigInt(withdrawal.get("amount").asText()).multiply(GWEI);
      deltas.merge(withdrawal.get("address").asText(), wei, BigInteger::add);
    }

    try (StandInNode node = new StandInNode(1, List.of(block));
        Indexer indexer = node.startIndexer()) {
      node.awaitHead(indexer);

      assertThat(
              indexer.sql(
                  "SELECT height, address, delta FROM balance_changes WHERE token = 'native'"))
          .containsExactlyInAnyOrderElementsOf(
              deltas.entrySet().stream()
                  .map(delta -> List.of("22244135", delta.getKey(), delta.getValue().toString()))
                  .toList());
    }
  }
}
