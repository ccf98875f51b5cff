package io.chaintally.app.recorded;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.app.testing.Indexer;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.web3j.utils.Numeric;

class RecordedDiffsTest {
  private static final BigInteger GWEI = BigInteger.TEN.pow(9);

  private static final String BLOCK = "ethereum-22244135.json.gz";

  private static Answers block;
  private static StandInNode node;
  private static Indexer indexer;

  @BeforeAll
  static void index() throws Exception {
    Recordings.assumePresent();
    JsonNode file = Recordings.json(BLOCK);
    block = Answers.of(file);
    node = new StandInNode(1, List.of(block));
    node.traceCalls(file.at("/traces/callTracer"));
    indexer = node.startIndexer();
    node.awaitHead(indexer);
  }

  @AfterAll
  static void stop() {
    if (indexer != null) {
      indexer.close();
      node.close();
    }
  }

  @Test
  void theCoinsTransfersAndTheFeesAddUpToTheStateDiffs() {
    Map<String, BigInteger> sums = new HashMap<>();
    for (List<String> row :
        indexer.sql(
            "SELECT from_address, to_address, amount FROM transfers WHERE token = 'native'")) {
      sums.merge(row.get(0), new BigInteger(row.get(2)).negate(), BigInteger::add);
      sums.merge(row.get(1), new BigInteger(row.get(2)), BigInteger::add);
    }
    BigInteger baseFee = quantity(block.block(), "baseFeePerGas");
    for (JsonNode receipt : block.receipts()) {
      BigInteger gas = quantity(receipt, "gasUsed");
      BigInteger price = quantity(receipt, "effectiveGasPrice");
      sums.merge(receipt.get("from").asText(), gas.multiply(price).negate(), BigInteger::add);
      sums.merge(
          block.block().get("miner").asText(),
          gas.multiply(price.subtract(baseFee)),
          BigInteger::add);
    }
    sums.values().removeIf(sum -> sum.signum() == 0);

    assertThat(sums).isEqualTo(deltasOfTransactions());
    assertThat(indexer.tables().number("SELECT count(call_type) FROM transfers")).isPositive();
  }

  @Test
  void nativeDeltasOfAMainnetBlockAreItsTransactionsAndWithdrawals() {
    Map<String, BigInteger> deltas = deltasOfTransactions();
    for (JsonNode withdrawal : block.block().required("withdrawals")) {
      BigInteger wei = Numeric.toBigInt(withdrawal.get("amount").asText()).multiply(GWEI);
      deltas.merge(withdrawal.get("address").asText(), wei, BigInteger::add);
    }

    assertThat(
            indexer.sql(
                "SELECT height, address, delta FROM balance_changes WHERE token = 'native'"))
        .containsExactlyInAnyOrderElementsOf(
            deltas.entrySet().stream()
                .map(delta -> List.of("22244135", delta.getKey(), delta.getValue().toString()))
                .toList());
  }

  private static Map<String, BigInteger> deltasOfTransactions() {
    Map<String, BigInteger> deltas = new HashMap<>();
    Recordings.json("expected/ethereum-22244135.native-deltas.json")
        .forEachEntry((address, delta) -> deltas.put(address, new BigInteger(delta.asText())));
    return deltas;
  }

  private static BigInteger quantity(JsonNode object, String field) {
    return Numeric.toBigInt(object.get(field).asText());
  }
}
