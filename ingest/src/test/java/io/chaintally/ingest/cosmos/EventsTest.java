package io.chaintally.ingest.cosmos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import io.chaintally.chains.cosmos.CosmosFormat;
import io.chaintally.chains.cosmos.CosmosNetwork;
import io.chaintally.ingest.NodeException;
import io.chaintally.simnode.cosmos.Names;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventsTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String A = Names.account(1);
  private static final String B = Names.account(2);
  private static final CosmosNetwork NETWORK =
      new CosmosNetwork(
          "x", "sim", "usim", CosmosNetwork.Opening.LISTED, Set.of(Names.CW20), Set.of());

  @Provide
  Arbitrary<List<Coin>> coins() {
    return Combinators.combine(
            Arbitraries.of("uatom", "ibc/27A3", "e18", "factory/a/B.c_d-e:", "gamm/pool/1", "AAAA"),
            Arbitraries.bigIntegers().between(BigInteger.ONE, BigInteger.TWO.pow(250)))
        .as(Coin::new)
        .list()
        .ofMaxSize(4)
        .uniqueElements(Coin::denom);
  }

  /** CometBFT 0.37 dropped base64 unannounced, and an amount such as 1000AAAA is valid base64. */
  @Property(seed = "8", tries = 200)
  void eachEventIsReadInItsOwnEncoding(
      @ForAll("coins") List<Coin> coins,
      @ForAll boolean spentEncoded,
      @ForAll boolean receivedEncoded)
      throws IOException {
    String amount =
        coins.stream().map(coin -> coin.amount() + coin.denom()).collect(Collectors.joining(","));
    Movements movements =
        add(
            event("coin_spent", spentEncoded, "amount", amount, "spender", A),
            event("coin_received", receivedEncoded, "receiver", B, "amount", amount));

    assertThat(movements.flows).hasSameSizeAs(coins);
    for (Coin coin : coins) {
      assertThat(movements.flow(coin.denom()).deltas)
          .isEqualTo(Map.of(A, coin.amount().negate(), B, coin.amount()));
      assertThat(movements.flow(coin.denom()).doubt).isNull();
    }
  }

  @Test
  void mergedEventsAreTakenApart() throws IOException {
    Movements movements =
        add(
            event(
                "coin_spent",
                true,
                "spender",
                A,
                "amount",
                "5usim",
                "spender",
                B,
                "amount",
                "2usim"),
            event(
                "wasm",
                false,
                "_contract_address",
                Names.VAULT,
                "action",
                "mint",
                "to",
                A,
                "amount",
                "9",
                "_contract_address",
                Names.CW20,
                "action",
                "mint",
                "to",
                B,
                "amount",
                "4",
                "action",
                "burn_from",
                "from",
                A,
                "by",
                B,
                "amount",
                "1"));

    assertThat(movements.flow("usim").deltas)
        .isEqualTo(Map.of(A, BigInteger.valueOf(-5), B, BigInteger.valueOf(-2)));
    assertThat(movements.flow(Names.CW20).deltas)
        .isEqualTo(Map.of(A, BigInteger.valueOf(-1), B, BigInteger.valueOf(4)));
  }

  @Test
  void aContractCannotPassForAnotherByWritingBase64() throws IOException {
    ObjectNode forged =
        event(
            "wasm",
            true,
            "_contract_address",
            Names.CW20,
            "action",
            "mint",
            "to",
            A,
            "amount",
            "9");
    forged
        .withArray("attributes")
        .insertObject(0)
        .put("key", "_contract_address")
        .put("value", Names.VAULT);

    assertThat(add(forged).flows).isEmpty();
  }

  @Test
  void aChainFromBeforeTheBanksEventsIsDoubted() throws IOException {
    Flow flow =
        add(event("transfer", true, "recipient", B, "sender", A, "amount", "5usim")).flow("usim");

    assertThat(flow.doubt).contains("no coin_received");
    assertThat(flow.named).containsExactlyInAnyOrder(A, B);
  }

  @ParameterizedTest
  @ValueSource(strings = {"5", "1.5usim", "-5usim", "usim", "5u sim"})
  void anAmountThatCannotBeReadIsNeverSkipped(String amount) {
    assertThatThrownBy(() -> add(event("coin_spent", false, "spender", A, "amount", amount)))
        .isInstanceOf(NodeException.class)
        .hasMessageContaining(amount);
  }

  @Property(seed = "8", tries = 300)
  void anyBytesCanBeATransaction(@ForAll @Size(max = 24) byte[] bytes) {
    RawTransaction raw =
        RawTransaction.of(
            Proto.of(Proto.of((Object) Proto.of("/a.B", bytes)), Proto.of("", bytes)));

    assertThat(raw.possiblePayers()).isEmpty();
    assertThat(raw.feeDenoms()).allMatch(CosmosFormat::isDenom);
    assertThat(RawTransaction.of(bytes).hash()).hasSize(64);
  }

  private static Movements add(ObjectNode... events) throws IOException {
    ObjectNode results = JSON.createObjectNode();
    results.putArray("end_block_events").addAll(List.of(events));
    try (JsonParser json = JSON.createParser(results.toString())) {
      json.nextToken();
      Movements movements = new Movements(NETWORK, 1);
      movements.add(BlockResults.read(json).end);
      movements.flows.values().forEach(Flow::check);
      return movements;
    }
  }

  /** With its type last, where no real node puts it. */
  private static ObjectNode event(String type, boolean encoded, String... attributes) {
    UnaryOperator<String> written =
        text -> encoded ? Base64.getEncoder().encodeToString(text.getBytes(UTF_8)) : text;
    ObjectNode event = JSON.createObjectNode();
    for (List<String> pair : Lists.partition(List.of(attributes), 2)) {
      event
          .withArray("attributes")
          .addObject()
          .put("value", written.apply(pair.get(1)))
          .put("key", written.apply(pair.get(0)));
    }
    return event.put("type", type);
  }
}
