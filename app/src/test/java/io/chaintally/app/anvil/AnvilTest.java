package io.chaintally.app.anvil;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.reverseOrder;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.chaintally.app.cli.WalletUser;
import io.chaintally.app.testing.Indexer;
import io.chaintally.chains.Scope;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.web3j.abi.FunctionReturnDecoder;
import org.web3j.utils.Numeric;

/** Two indexers follow a real EVM through reorganisations, and must then agree with it. */
@Tag("full")
class AnvilTest {
  private static final String NATIVE = "native";

  private static Anvil node;
  private static Scenario scenario;
  private static Indexer withGenesis;
  private static Indexer withoutGenesis;

  @BeforeAll
  static void followTheScenario() throws Exception {
    node = new Anvil(Scenario.GENESIS);
    scenario = new Scenario(node);
    withGenesis =
        Indexer.of(node.url()).scope(Scope.FULL_WITH_INTERNAL).genesis(Scenario.GENESIS).start();
    withoutGenesis = Indexer.of(node.url()).start();
    scenario.play(
        () -> {
          withGenesis.awaitBlock(node.height(), node.hash(node.height()));
          withoutGenesis.awaitBlock(node.height(), node.hash(node.height()));
        });
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable started : new AutoCloseable[] {withoutGenesis, withGenesis, node}) {
      if (started != null) {
        started.close();
      }
    }
  }

  @Test
  void theCoinsTransfersAndTheFeesExplainEveryBalance() {
    Map<String, BigInteger> held =
        new HashMap<>(Maps.toMap(scenario.addresses(), address -> node.coins(address, 0)));
    for (long height = 1; height <= node.height(); height++) {
      for (List<String> row :
          withGenesis.sql(
              "SELECT from_address, to_address, amount FROM transfers WHERE token = 'native' AND height = "
                  + height)) {
        held.merge(row.get(0), new BigInteger(row.get(2)).negate(), BigInteger::add);
        held.merge(row.get(1), new BigInteger(row.get(2)), BigInteger::add);
      }
      JsonNode block = node.ask("eth_getBlockByHash", node.hash(height), false);
      for (JsonNode receipt : node.ask("eth_getBlockReceipts", node.hash(height))) {
        BigInteger gas = Numeric.toBigInt(receipt.get("gasUsed").asText());
        BigInteger price = Numeric.toBigInt(receipt.get("effectiveGasPrice").asText());
        BigInteger tip = price.subtract(Numeric.toBigInt(block.get("baseFeePerGas").asText()));
        held.merge(receipt.get("from").asText(), gas.multiply(price).negate(), BigInteger::add);
        held.merge(block.get("miner").asText(), gas.multiply(tip), BigInteger::add);
      }
      for (String address : held.keySet()) {
        assertThat(held.get(address))
            .as("%s at %d", address, height)
            .isEqualTo(node.coins(address, height));
      }
    }
  }

  @Test
  void etherscanListsInternalTransfersByBlockTransactionAndAddress() {
    String payer = Scenario.created(Scenario.CAROL, 0);
    String mayfly = Scenario.created(payer, 1);
    List<JsonNode> all = account("txlistinternal&startblock=0&endblock=latest");
    assertThat(all)
        .hasSize((int) withGenesis.tables().number("SELECT count(call_type) FROM transfers"));

    List<JsonNode> ofMayfly = account("txlistinternal&address=" + mayfly);
    assertThat(ofMayfly)
        .map(
            row ->
                Stream.of("type", "from", "to", "contractAddress", "value")
                    .map(field -> row.get(field).asText())
                    .toList())
        .containsExactly(
            List.of("create", payer, "", mayfly, "2000000000000000"),
            List.of("selfdestruct", mayfly, "0x" + "e5".repeat(20), "", "5000000000000000"));
    assertThat(account("txlistinternal&txhash=" + ofMayfly.get(0).get("hash").asText()))
        .isEqualTo(ofMayfly);

    List<JsonNode> ofPayer = all.stream().filter(row -> row.toString().contains(payer)).toList();
    assertThat(account("txlistinternal&sort=desc&offset=2&page=2&address=" + payer))
        .isEqualTo(Lists.reverse(ofPayer).subList(2, 4));
    assertThat(account("tokentx&address=" + payer)).isEmpty();
  }

  @Test
  void aWalletBookCountsEachPaymentOfTheCoinOnce() throws Exception {
    List<String> owned = List.of(Scenario.CAROL, Scenario.created(Scenario.CAROL, 0));

    List<JsonNode> rows =
        WalletUser.of(withGenesis)
            .accountsFor(
                owned, Map.of("native", Maps.toMap(owned, one -> node.coins(one, node.height()))));

    assertThat(rows)
        .filteredOn(row -> row.get("height").asLong() > 0)
        .hasSizeGreaterThan(3)
        .allMatch(row -> row.hasNonNull("transaction"));
  }

  private static List<JsonNode> account(String action) {
    JsonNode result =
        Indexer.askAt(withGenesis.apiUrl() + "/api?module=account&action=" + action)
            .body()
            .get("result");
    assertThat(result.isArray()).as(result.toString()).isTrue();
    return result.valueStream().toList();
  }

  static LongStream heights() {
    return LongStream.rangeClosed(0, node.height());
  }

  @ParameterizedTest
  @MethodSource("heights")
  void tokenHoldersAndSupplyAreTheContracts(long height) {
    for (Asset asset : scenario.assets()) {
      Map<String, BigInteger> held = holders(address -> asset.balance(node, address, height));
      assertHolders(withoutGenesis, asset.id(), height, held);
      JsonNode token = withoutGenesis.get("/tokens/" + asset.id() + "?at=" + height).get("data");
      assertThat(token.path("supply").asText()).isEqualTo(asset.supply(node, height).toString());
      assertThat(token.path("holders").asInt(-1)).isEqualTo(held.size());
    }
  }

  @ParameterizedTest
  @MethodSource("heights")
  void everyAddressHoldsWhatTheNodeSays(long height) {
    for (String address : scenario.addresses()) {
      Map<String, BigInteger> held = new HashMap<>();
      held.put(NATIVE, node.coins(address, height));
      scenario.assets().forEach(each -> held.put(each.id(), each.balance(node, address, height)));
      held.values().removeIf(balance -> balance.signum() == 0);

      Map<String, BigInteger> answered = new HashMap<>();
      for (JsonNode row : balances(withGenesis, address, "at=" + height)) {
        answered.put(row.path("token").asText(), new BigInteger(row.path("balance").asText()));
      }
      assertThat(answered).as(address).isEqualTo(held);
    }
  }

  @ParameterizedTest
  @MethodSource("heights")
  void withGenesisEveryCoinHolderIsKnown(long height) {
    assertHolders(withGenesis, NATIVE, height, holders(address -> node.coins(address, height)));
  }

  @ParameterizedTest
  @MethodSource("heights")
  void withoutGenesisCoinsAreKnownOnceTheyHaveChanged(long height) {
    for (String address : scenario.addresses()) {
      JsonNode row = balances(withoutGenesis, address, "token=native&at=" + height).get(0);
      boolean opensAboveZero =
          hasChanged(address, node.height()) && node.coins(address, 0).signum() > 0;
      assertThat(row.path("balance").textValue())
          .as(address)
          .isEqualTo(
              hasChanged(address, height) || opensAboveZero
                  ? node.coins(address, height).toString()
                  : null);
    }
    Map<String, BigInteger> held = holders(address -> node.coins(address, height));
    Map<String, BigInteger> known = Maps.filterKeys(held, address -> hasChanged(address, height));
    if (known.isEmpty()) {
      assertThat(
              withoutGenesis
                  .ask("/tokens/native/holders?at=" + height)
                  .body()
                  .path("detail")
                  .asText())
          .contains("No balance of native is known");
    } else {
      assertHolders(withoutGenesis, NATIVE, height, known);
    }
  }

  @Test
  void theProxyGivesTheNodesAnswers() {
    JsonNode sent = withGenesis.get("/transactions?limit=1").at("/data/0");
    String hash = sent.get("hash").asText();
    String tag = "0x%x".formatted(sent.get("height").asLong());
    String from = sent.get("from").asText();
    String contract = scenario.assets().get(0).contract();

    assertProxied("eth_getTransactionByHash", "txhash=" + hash, hash);
    assertProxied("eth_getTransactionByBlockNumberAndIndex", "index=0x0&tag=" + tag, tag, "0x0");
    assertProxied("eth_getBlockTransactionCountByNumber", "tag=" + tag, tag);
    assertProxied("eth_getTransactionCount", "address=" + from, from, "latest");
    assertProxied(
        "eth_getStorageAt", "position=0x2&address=" + contract, contract, "0x2", "latest");
    assertProxied("eth_estimateGas", "to=" + from, Map.of("to", from));
    assertProxied("eth_gasPrice", "");
  }

  private static void assertProxied(String method, String query, Object... parameters) {
    String url = "%s/api?module=proxy&action=%s&%s".formatted(withGenesis.apiUrl(), method, query);
    assertThat(Indexer.askAt(url).body().get("result"))
        .as(method)
        .isEqualTo(node.ask(method, parameters));
  }

  @Test
  void anAccountThatDelegatesIsNoContract() {
    String account = "0x" + "7702".repeat(10);
    String contract = scenario.assets().get(0).contract();
    node.ask("anvil_setCode", account, "0xef0100" + contract.substring(2));

    JsonNode described = withGenesis.get("/addresses/" + account).get("data");

    assertThat(described.get("delegate").asText()).isEqualTo(contract);
    assertThat(described.get("isContract").asText()).isEqualTo("false");
  }

  @Test
  void onlyGenesisMakesTheCoinComplete() {
    assertThat(withGenesis.get("/tokens/native").at("/data/coverage").asText())
        .isEqualTo("complete");
    assertThat(withoutGenesis.get("/tokens/native").at("/data/coverage").asText())
        .isEqualTo("partial");
  }

  @Test
  void orphanedTokensAndTheVaultAreNotListed() {
    assertThat(withoutGenesis.get("/tokens").get("data").findValuesAsText("id"))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(Stream.of(NATIVE), scenario.assets().stream().map(Asset::id)).toList());
  }

  @Test
  void tokensAreDescribedAsByTheirContracts() {
    for (Asset asset : scenario.assets()) {
      JsonNode token = withoutGenesis.get("/tokens/" + asset.id()).get("data");
      boolean named = !asset.standard().equals("erc1155");
      assertThat(token.path("standard").asText()).isEqualTo(asset.standard());
      assertThat(token.path("coverage").asText()).isEqualTo("complete");
      assertThat(token.path("name").textValue()).isEqualTo(named ? text(asset, "name()") : null);
      assertThat(token.path("symbol").textValue())
          .isEqualTo(named ? text(asset, "symbol()") : null);
      assertThat(token.path("decimals").numberValue())
          .isEqualTo(asset.standard().equals("erc20") ? decimals(asset) : null);
    }
  }

  private static void assertHolders(
      Indexer indexer, String token, long height, Map<String, BigInteger> held) {
    List<List<String>> ranked =
        held.entrySet().stream()
            .sorted(
                Map.Entry.<String, BigInteger>comparingByValue(reverseOrder())
                    .thenComparing(Map.Entry.comparingByKey()))
            .map(holder -> List.of(holder.getKey(), holder.getValue().toString()))
            .toList();
    assertThat(indexer.get("/tokens/%s/holders?at=%d".formatted(token, height)).get("data"))
        .as("holders of %s", token)
        .map(row -> List.of(row.path("address").asText(), row.path("balance").asText()))
        .isEqualTo(ranked);
    String query =
        """
        SELECT address, balance FROM balances_at(token = '%s', height = %d)
        ORDER BY balance DESC, address
        """
            .formatted(token, height);
    assertThat(indexer.sql(query)).as(query).isEqualTo(ranked);
  }

  private static Map<String, BigInteger> holders(Function<String, BigInteger> balanceOf) {
    return Maps.filterValues(
        Maps.toMap(scenario.addresses(), balanceOf::apply), balance -> balance.signum() > 0);
  }

  private static JsonNode balances(Indexer indexer, String address, String query) {
    return indexer.get("/addresses/" + address + "/balances?" + query).get("data");
  }

  private static boolean hasChanged(String address, long height) {
    BigInteger opening = node.coins(address, 0);
    return LongStream.rangeClosed(1, height)
        .anyMatch(at -> !node.coins(address, at).equals(opening));
  }

  private static String text(Asset asset, String view) {
    String answer = node.view(node.height(), asset.contract(), view);
    return new String(FunctionReturnDecoder.decodeDynamicBytes(answer), UTF_8);
  }

  private static Integer decimals(Asset asset) {
    return Numeric.toBigInt(node.view(node.height(), asset.contract(), "decimals()")).intValue();
  }
}
