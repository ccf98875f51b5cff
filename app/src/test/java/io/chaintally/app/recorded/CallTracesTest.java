package io.chaintally.app.recorded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.base.Ascii;
import io.chaintally.avro.EvmPayment;
import io.chaintally.chains.evm.Hex;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Failure;
import io.chaintally.simnode.Json;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.web3j.utils.Numeric;

/** What ingest makes of call traces: real ones against Coinbase's Mesh, and odd ones. */
class CallTracesTest {
  private static final String A = "0x" + "aa".repeat(20);
  private static final String B = "0x" + "bb".repeat(20);

  @ParameterizedTest
  @ValueSource(
      strings = {"ethereum-13998626", "ropsten-239782", "ropsten-363415", "ropsten-468179"})
  void paymentsAreThoseThatMeshLists(String name) {
    Recordings.assumePresent();
    List<String> expected = new ArrayList<>();
    for (JsonNode operations :
        Recordings.json("expected/" + name + ".mesh-operations.json.gz").findValues("operations")) {
      for (JsonNode each : operations) {
        if (each.get("status").asText().equals("SUCCESS")
            && each.has("amount")
            && each.get("type").asText().matches("CALL|CREATE2?|SELFDESTRUCT")) {
          expected.add(
              Ascii.toLowerCase(
                  each.get("type").asText()
                      + " "
                      + each.at("/account/address").asText()
                      + " "
                      + each.at("/amount/value").asText()));
        }
      }
    }
    // Mesh lists coins that a self-destruct destroys as a debit without a credit.
    for (int i = 0; i < expected.size(); i += 2) {
      if (expected.get(i).startsWith("selfdestruct") && expected.get(i + 1).contains(" -")) {
        expected.remove(i);
      }
    }
    JsonNode file = Recordings.json(name + ".json.gz");

    assertThat(payments(Answers.of(file), file.at("/traces/callTracer")))
        .flatMap(
            each ->
                List.of(
                    "%s %s -%s"
                        .formatted(
                            each.getType(),
                            Hex.of(each.getFrom()),
                            Amounts.unsigned(each.getValue())),
                    "%s %s %s"
                        .formatted(
                            each.getType(),
                            Hex.of(each.getTo()),
                            Amounts.unsigned(each.getValue()))))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ethereum-4370006",
        "ethereum-7280016",
        "ethereum-11098450",
        "ethereum-15753009",
        "ethereum-17053184",
        "polygon-34155965",
        "base-goerli-1041847",
        "degen-23621865"
      })
  void theOutermostPaymentsAreTheValuesOfTheTransactionsThatSucceeded(String name) {
    Recordings.assumePresent();
    JsonNode file = Recordings.json(name + ".json.gz");
    Answers block = Answers.of(file);
    List<BigInteger> values =
        IntStream.range(0, block.receipts().size())
            .filter(i -> block.receipts().get(i).get("status").asText().equals("0x1"))
            .mapToObj(i -> Numeric.toBigInt(block.transactions().get(i).get("value").asText()))
            .filter(value -> value.signum() > 0)
            .toList();

    assertThat(
            payments(block, file.at("/traces/callTracer")).stream()
                .filter(each -> each.getCall() == 0)
                .map(each -> Amounts.unsigned(each.getValue()))
                .toList())
        .isEqualTo(values);
  }

  @Test
  void onlyCallsThatStandAndMoveCoinsCount() {
    JsonNode trace =
        frame(
            "CALL",
            1,
            frame("DELEGATECALL", 1, frame("CALL", 2)),
            frame("CALL", 3, frame("CALL", 4)).put("error", "execution reverted"),
            frame("CALLCODE", 5),
            frame("CALL", 0, frame("CREATE2", 6, frame("SELFDESTRUCT", 6))));

    assertThat(payments("0x1", trace))
        .map(
            each -> each.getCall() + " " + each.getType() + " " + Amounts.unsigned(each.getValue()))
        .containsExactly("0 call 1", "2 call 2", "7 create2 6", "8 selfdestruct 6");
    assertThat(payments("0x0", trace)).isEmpty();
  }

  @Test
  void callsAsDeepAsTheEvmAllowsAreRead() {
    String open =
        "{\"type\":\"CALL\",\"from\":\"%s\",\"to\":\"%s\",\"value\":\"0x1\",\"calls\":["
            .formatted(A, B);
    RawValue deep = new RawValue(open.repeat(1025) + "]}".repeat(1025));

    assertThat(payments("0x1", JsonNodeFactory.instance.rawValueNode(deep))).hasSize(1025);
  }

  @Test
  void aTraceThatContradictsItsReceiptIsRefused() {
    assertThatThrownBy(() -> payments("0x1", frame("CALL", 1).put("error", "out of gas")))
        .hasMessageContaining("its trace contradicts its receipt");
  }

  @Test
  void aNodeWithoutTheTracerIsRefusedAtTheStart() {
    assertThatThrownBy(() -> payments(block("0x1"), null))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("need call traces");
    assertThatThrownBy(() -> payments("0x1", Json.object()))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("no call traces");
  }

  private static ObjectNode frame(String type, long value, JsonNode... calls) {
    ObjectNode frame = Json.object().put("from", A).put("to", B).put("value", Answers.hex(value));
    frame.putArray("calls").addAll(List.of(calls));
    return frame.put("type", type);
  }

  private static Answers block(String status) {
    String hash = Answers.word(5);
    return Answers.around(
            hash, 1, Json.array().add(Answers.receipt(hash, hash, List.of()).put("status", status)))
        .at(5, Answers.word(4));
  }

  private static List<EvmPayment> payments(String status, JsonNode trace) {
    return payments(
        block(status), Json.array().add(Json.object().<ObjectNode>set("result", trace)));
  }

  private static List<EvmPayment> payments(Answers block, JsonNode traces) {
    try (StandInNode node = new StandInNode(1, List.of(block))) {
      node.traceCalls(traces);
      return node.fetch().get(0).frame().getEvm().getPayments();
    }
  }
}
