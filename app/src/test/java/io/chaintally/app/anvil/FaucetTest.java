package io.chaintally.app.anvil;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.clickhouse.client.api.Client;
import com.google.common.io.Closer;
import io.chaintally.api.Network;
import io.chaintally.api.Route;
import io.chaintally.api.server.Access;
import io.chaintally.app.faucet.EvmFaucet;
import io.chaintally.app.faucet.FaucetKey;
import io.chaintally.app.faucet.FaucetSettings;
import io.chaintally.app.served.Contract;
import io.chaintally.app.served.Served;
import io.chaintally.app.testing.OtherApi;
import io.chaintally.app.testing.Stack;
import io.chaintally.chains.Scope;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.simnode.Faults;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.JsonRpcServer;
import io.chaintally.simnode.RpcCall;
import io.chaintally.simnode.RpcError;
import io.chaintally.sink.Migrations;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.web3j.utils.Numeric;

/** The faucet on a real node, behind a relay that can lose a transaction or its answer. */
@Tag("full")
class FaucetTest {
  private static final String KEY =
      "4c0883a69102937d6231471b5dbb6204fe5129617082792ae468d01a3f362318";
  private static final String SENDER = "0x2c7536e3605d9c16a7a3d7b1898e529396a65c23";
  private static final BigInteger AMOUNT = BigInteger.TEN.pow(17);
  private static final Duration COOLDOWN = Duration.ofHours(2);
  private static final AtomicInteger NUMBERS = new AtomicInteger(0x1000);

  private enum Sending {
    WORKS,
    LOSES_REQUEST,
    LOSES_ANSWER,
    REFUSES
  }

  private static volatile Sending sending = Sending.WORKS;
  private static Anvil node;
  private static JsonRpcServer relay;
  private static Client writer;

  private final String network = "faucet-" + NUMBERS.incrementAndGet();
  private final Closer opened = Closer.create();

  @BeforeAll
  static void start() throws Exception {
    node = new Anvil(Scenario.GENESIS);
    relay = new JsonRpcServer(FaucetTest::forward, new Faults(0), 0);
    writer = Stack.platform().services().writer().connect();
    Migrations.applyKept(writer);
  }

  @BeforeEach
  void fund() {
    sending = Sending.WORKS;
    node.ask("anvil_setBalance", SENDER, "0x56bc75e2d63100000");
  }

  @AfterEach
  void clear() throws IOException {
    opened.close();
    node.ask("evm_mine");
  }

  @AfterAll
  static void stop() {
    writer.close();
    relay.close();
    node.close();
  }

  @Test
  void concurrentRequestsArePaidOnceEachUpToTheCap() {
    EvmFaucet faucet = faucet(Duration.ZERO, 8);
    List<String> addresses = Stream.generate(FaucetTest::fresh).limit(10).toList();
    ExecutorService clients = Executors.newCachedThreadPool();
    List<CompletableFuture<Boolean>> paid =
        IntStream.range(0, 20)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                            () -> faucet.pay(addresses.get(i / 2), "client " + i).accepted(),
                            clients)
                        .exceptionally(refused -> false))
            .toList();

    assertThat(paid).map(CompletableFuture::join).filteredOn(yes -> yes).hasSize(8);
    clients.shutdown();
    assertThat(balancesOnceMined(addresses))
        .containsOnly(AMOUNT, BigInteger.ZERO)
        .filteredOn(AMOUNT::equals)
        .hasSize(8);
    assertThat(faucet.terms().remaining()).isEqualTo("0");
    assertThatThrownBy(() -> faucet(Duration.ofHours(23), 8).pay(fresh(), "late"))
        .hasMessageContaining("daily cap");
    assertThat(faucet(Duration.ofHours(24), 8).pay(fresh(), "late").accepted()).isTrue();
  }

  @Test
  void cooldownsSurviveARestart() {
    String address = fresh();
    String hash = faucet(Duration.ZERO, 9).pay(address, "first").transaction();

    EvmFaucet restarted = faucet(COOLDOWN.minusMinutes(5), 9);
    assertThatThrownBy(() -> restarted.pay(address, "second")).hasMessageContaining(hash);
    assertThatThrownBy(() -> restarted.pay(fresh(), "first")).hasMessageContaining("This client");
    faucet(COOLDOWN, 9).pay(address, "first");
    assertThat(balancesOnceMined(List.of(address))).containsExactly(AMOUNT.shiftLeft(1));
  }

  @ParameterizedTest
  @EnumSource(names = {"LOSES_REQUEST", "LOSES_ANSWER"})
  void aSendWithAnUnknownOutcomeIsPaidOnceAndKeepsItsNonce(Sending fault) {
    List<String> addresses = List.of(fresh(), fresh());
    sending = fault;
    assertThat(faucet(Duration.ZERO, 9).pay(addresses.get(0), "first").accepted()).isFalse();

    sending = Sending.WORKS;
    EvmFaucet restarted = faucet(Duration.ZERO, 9);
    assertThatThrownBy(() -> restarted.pay(addresses.get(0), "again"))
        .hasMessageContaining("was paid");
    assertThat(restarted.pay(addresses.get(1), "second").accepted()).isTrue();
    assertThat(balancesOnceMined(addresses)).containsOnly(AMOUNT);
  }

  @Test
  void aPaymentThatTheNodeDropsIsSentAgain() {
    EvmFaucet faucet = faucet(Duration.ZERO, 9);
    List<String> addresses = List.of(fresh(), fresh(), fresh());
    String dropped = faucet.pay(addresses.get(0), "first").transaction();
    faucet.pay(addresses.get(1), "second");
    node.ask("anvil_dropTransaction", dropped);

    faucet.pay(addresses.get(2), "third");
    assertThat(balancesOnceMined(addresses)).containsOnly(AMOUNT);
  }

  @Test
  void aRefusalCostsNoCooldownAndLeavesNoGap() {
    EvmFaucet faucet = faucet(Duration.ZERO, 1);
    String address = fresh();
    String reverting = fresh();
    node.ask("anvil_setCode", reverting, "0x5f5ffd");
    assertThatThrownBy(() -> faucet.pay(reverting, "client")).hasMessageContaining("refuses coins");
    sending = Sending.REFUSES;
    assertThatThrownBy(() -> faucet.pay(address, "client"))
        .hasMessageContaining("refused the payment");
    sending = Sending.WORKS;
    node.ask("anvil_setBalance", SENDER, Numeric.encodeQuantity(AMOUNT.subtract(BigInteger.ONE)));
    assertThatThrownBy(() -> faucet.pay(address, "client")).hasMessageContaining("empty");

    fund();
    faucet.pay(address, "client");
    assertThat(balancesOnceMined(List.of(address))).containsExactly(AMOUNT);
  }

  @Test
  void theRoutesFollowTheirDocumentAndShowNoKey() throws IOException {
    Migrations.apply(writer, network, false);
    Network served =
        new Network(network, new EvmFormat(), false, Scope.FULL, null)
            .withFaucet(faucet(Duration.ZERO, 9));
    try (OtherApi api = new OtherApi(Access.PRIVATE, served)) {
      String url = api.url() + "/api/v1/" + network + "/faucet";
      String address = fresh();
      HttpResponse<String> terms = Served.send(HttpRequest.newBuilder(URI.create(url)));
      List<HttpResponse<String>> replies =
          List.of(
              post(url, "address=0x12", "none"),
              post(url, "", "none"),
              post(url, "address=" + address, "cross-site"),
              post(url, "address=" + address, "same-origin"),
              post(url, "address=" + fresh(), "none"));

      assertThat(replies).map(HttpResponse::statusCode).containsExactly(400, 400, 403, 200, 429);
      assertThat(replies.get(4).headers().firstValueAsLong("Retry-After").orElseThrow())
          .isBetween(7000L, 7201L);
      assertThat(terms.body())
          .contains(SENDER, "\"balance\":\"100000000000000000000\"")
          .doesNotContain(KEY);
      assertThat(balancesOnceMined(List.of(address))).containsExactly(AMOUNT);
      Contract contract =
          new Contract(
              Served.send(HttpRequest.newBuilder(URI.create(api.url() + "/openapi.json"))).body());
      contract.check(contract.paths().get(Route.PREFIX + "/faucet").get("get"), terms);
      for (int i : List.of(0, 3, 4)) {
        contract.check(
            contract.paths().get(Route.PREFIX + "/faucet/payments").get("post"), replies.get(i));
      }
    }
  }

  private static HttpResponse<String> post(String url, String form, String site) {
    return Served.send(
        HttpRequest.newBuilder(URI.create(url + "/payments"))
            .headers("Content-Type", "application/x-www-form-urlencoded", "Sec-Fetch-Site", site)
            .POST(HttpRequest.BodyPublishers.ofString(form)));
  }

  /** As after a restart, so much later. */
  private EvmFaucet faucet(Duration later, int paymentsADay) {
    RpcClient rpc = new RpcClient(List.of(new Provider(relay.url().toString())), null);
    opened.register(rpc::close);
    FaucetSettings settings =
        new FaucetSettings(
            new FaucetKey(KEY),
            rpc,
            AMOUNT,
            COOLDOWN,
            AMOUNT.multiply(BigInteger.valueOf(paymentsADay)));
    return new EvmFaucet(network, settings, writer, Clock.offset(Clock.systemUTC(), later));
  }

  private static List<BigInteger> balancesOnceMined(List<String> addresses) {
    node.ask("evm_mine");
    return addresses.stream().map(address -> node.coins(address, node.height())).toList();
  }

  private static String fresh() {
    return "0x%040x".formatted(NUMBERS.incrementAndGet());
  }

  private static byte[] forward(RpcCall call) {
    Sending now = call.method().equals("eth_sendRawTransaction") ? sending : Sending.WORKS;
    if (now == Sending.REFUSES) {
      throw RpcError.server("transaction underpriced");
    }
    byte[] result = null;
    try {
      if (now != Sending.LOSES_REQUEST) {
        result = Json.bytes(node.ask(call.method(), call.params().valueStream().toArray()));
      }
    } catch (IllegalStateException refusal) {
      if (now == Sending.WORKS) {
        throw RpcError.server(refusal.getMessage());
      }
    }
    if (now != Sending.WORKS) {
      throw RpcError.server("request timed out");
    }
    return result;
  }
}
