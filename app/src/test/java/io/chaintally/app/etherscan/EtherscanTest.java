package io.chaintally.app.etherscan;

import static io.chaintally.app.testing.Expected.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.clickhouse.client.api.Client;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Range;
import io.chaintally.api.Host;
import io.chaintally.api.Network;
import io.chaintally.api.Networks;
import io.chaintally.api.Reading;
import io.chaintally.api.server.Access;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Front;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.OtherApi;
import io.chaintally.app.testing.Packages;
import io.chaintally.app.testing.Stack;
import io.chaintally.chains.Scope;
import io.chaintally.simnode.RpcCall;
import io.chaintally.simnode.RpcError;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.simnode.evm.Token;
import io.chaintally.simnode.evm.TokenKind;
import io.chaintally.simnode.evm.Transfer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.FormBody;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.web3j.crypto.Hash;

class EtherscanTest {
  private static final int HEAD = 60;
  private static final int LATE_START = 50;

  /** One that ethers accepts. */
  private static final long CHAIN_ID = 11_155_111;

  private static final String NOBODY = "0x" + "ab".repeat(20);
  private static final EvmChain CHAIN = new EvmChain(ChainConfig.small(47).withChainId(CHAIN_ID));
  private static final ObjectMapper JSON = new ObjectMapper();

  /** As the node tells them. */
  private record Mined(JsonNode block, JsonNode transaction, JsonNode receipt) {}

  private static final Map<String, Mined> MINED = new LinkedHashMap<>();
  private static EvmNode node;
  private static Indexer indexer;
  private static String token;
  private static String holder;

  @BeforeAll
  static void index() throws Exception {
    CHAIN.mine(HEAD);
    node = EvmNode.start(CHAIN, NodeOptions.defaults().withFinalityDepth(10));
    indexer = Indexer.of(node.url()).genesis(CHAIN.genesisJson()).start();
    for (int height = 1; height <= HEAD; height++) {
      JsonNode block = askNode(node, "eth_getBlockByNumber", "0x%x".formatted(height), true);
      Iterator<JsonNode> receipts =
          askNode(node, "eth_getBlockReceipts", "0x%x".formatted(height)).iterator();
      block
          .get("transactions")
          .forEach(
              each ->
                  MINED.put(each.get("hash").asText(), new Mined(block, each, receipts.next())));
    }
    indexer.awaitBlock(HEAD, CHAIN.head().hash());
    token = first(TokenKind.ERC20);
    Multiset<String> senders =
        HashMultiset.create(
            Iterables.transform(MINED.values(), each -> each.receipt().get("from").asText()));
    holder =
        Expected.richList(CHAIN.head(), token).stream()
            .map(row -> row.get(0))
            .max(Comparator.comparing(senders::count))
            .orElseThrow();
  }

  @AfterAll
  static void stop() {
    indexer.close();
    node.close();
  }

  @Test
  void transactionsAreTheNodesFieldByField() {
    Set<String> addresses = new HashSet<>(List.of(holder, token));
    MINED.values().stream()
        .filter(each -> each.receipt().get("status").asText().equals("0x0"))
        .limit(1)
        .forEach(failed -> addresses.add(failed.transaction().get("from").asText()));
    for (String address : addresses) {
      List<Map<String, Object>> expected = new ArrayList<>();
      for (Mined mined : MINED.values()) {
        JsonNode receipt = mined.receipt();
        boolean failed = receipt.get("status").asText().equals("0x0");
        Map<String, Object> fields = common(mined);
        Stream.of("from", "to", "contractAddress")
            .forEach(name -> fields.put(name, receipt.path(name).asText("")));
        boolean isParty = fields.containsValue(address);
        fields.put("value", decimal(mined.transaction().get("value")));
        fields.put("input", mined.transaction().get("input").asText());
        fields.put("isError", failed ? "1" : "0");
        fields.put("txreceipt_status", failed ? "0" : "1");
        if (isParty) {
          expected.add(fields);
        }
      }
      assertPages("module=account&action=txlist&address=" + address, expected);
    }
  }

  @ParameterizedTest
  @CsvSource({"tokentx, ERC20, value", "tokennfttx, ERC721, ", "token1155tx, ERC1155, tokenValue"})
  void transfersAreTheLedgers(String action, TokenKind kind, String amount) {
    Token contract = CHAIN.head().tokens(kind).get(0);
    List<Transfer> all =
        IntStream.rangeClosed(1, HEAD)
            .boxed()
            .flatMap(height -> CHAIN.at(height).transfers().stream())
            .filter(
                each ->
                    CHAIN.head().token(each.token()).orElseThrow().standard()
                        == contract.standard())
            .toList();
    Predicate<Transfer> ofContract = each -> each.token().startsWith(contract.address());
    String address = all.stream().filter(ofContract).findFirst().orElseThrow().to();
    Predicate<Transfer> ofAddress =
        each -> each.from().equals(address) || each.to().equals(address);

    Map.of(
            "address=" + address,
            ofAddress,
            "contractaddress=" + contract.address(),
            ofContract,
            "address=%s&contractAddress=%s".formatted(address, contract.address()),
            ofAddress.and(ofContract))
        .forEach(
            (filter, wanted) -> {
              List<Transfer> expected = all.stream().filter(wanted).toList();
              List<Map<String, Object>> rows =
                  rows("module=account&action=%s&%s".formatted(action, filter));
              assertThat(rows).hasSameSizeAs(expected);
              for (int i = 0; i < rows.size(); i++) {
                assertTransfer(rows.get(i), expected.get(i), amount);
              }
            });
  }

  private static void assertTransfer(Map<String, Object> row, Transfer transfer, String amount) {
    Token contract = CHAIN.head().token(transfer.token()).orElseThrow();
    Mined mined = MINED.get(transfer.transactionHash());
    assertThat(row)
        .containsAllEntriesOf(common(mined))
        .containsEntry("from", transfer.from())
        .containsEntry("to", transfer.to())
        .containsEntry("contractAddress", contract.address());
    if (contract.kind() == TokenKind.ERC20) {
      assertThat(row(row.get("tokenName"), row.get("tokenSymbol"), row.get("tokenDecimal")))
          .isEqualTo(row(contract.name(), contract.symbol(), contract.decimals()));
    } else if (contract.kind() == TokenKind.ERC1155) {
      assertThat(contract.address() + ":" + row.get("tokenID")).isEqualTo(transfer.token());
    } else if (contract.kind() == TokenKind.ERC721) {
      assertThat(mined.receipt().get("logs"))
          .anyMatch(
              log ->
                  decimal(log.get("logIndex")).equals(row.get("logIndex"))
                      && decimal(log.at("/topics/3")).equals(row.get("tokenID")));
    }
    if (amount != null) {
      assertThat(row).containsEntry(amount, transfer.amount().toString());
    }
  }

  @Test
  void logsAreTheNodesUnderEachFilter() {
    String event = Hash.sha3String("Transfer(address,address,uint256)");
    String party = "0x" + "0".repeat(24) + holder.substring(2);
    Predicate<JsonNode> isTransfer = log -> log.at("/topics/0").asText().equals(event);
    Predicate<JsonNode> sent = log -> log.at("/topics/1").asText().equals(party);
    Predicate<JsonNode> received = log -> log.at("/topics/2").asText().equals(party);
    Predicate<JsonNode> ofToken = log -> log.get("address").asText().equals(token);

    Map.of(
            "address=" + token,
            ofToken,
            "topic0=%s&topic2=%s&topic0_2_opr=and".formatted(event, party),
            isTransfer.and(received),
            "topic0=%s&topic1=%s&topic2=%2$s&topic1_2_opr=or".formatted(event, party),
            isTransfer.and(sent.or(received)))
        .forEach(
            (filter, wanted) -> {
              List<Map<String, Object>> expected = new ArrayList<>();
              for (Mined mined : MINED.values()) {
                for (JsonNode log : Iterables.filter(mined.receipt().get("logs"), wanted::test)) {
                  ObjectNode fields = log.deepCopy();
                  fields.remove(List.of("removed", "blockTimestamp"));
                  fields.set("timeStamp", mined.block().get("timestamp"));
                  fields.set("gasPrice", mined.receipt().get("effectiveGasPrice"));
                  fields.set("gasUsed", mined.receipt().get("gasUsed"));
                  expected.add(JSON.convertValue(fields, new TypeReference<>() {}));
                }
              }
              assertThat(rows("module=logs&action=getLogs&fromBlock=0&toBlock=latest&" + filter))
                  .isEqualTo(expected);
            });
  }

  @Test
  void balancesAndHoldersAreTheLedgers() {
    Ledger now = CHAIN.head();
    Ledger past = CHAIN.at(30);
    String account = "module=account&address=" + holder + "&action=";
    String ofToken = "&contractaddress=" + token;
    String old = first(TokenKind.GENESIS);

    Map.of(
            account + "balance&tag=latest",
            now.balance("native", holder),
            account + "balancehistory&blockno=30",
            past.balance("native", holder),
            account + "tokenbalance" + ofToken,
            now.balance(token, holder),
            account + "tokenbalancehistory&blockno=30" + ofToken,
            past.balance(token, holder),
            account + "tokenbalancehistory&blockno=0&contractaddress=" + old,
            CHAIN.at(0).balance(old, holder),
            "module=account&action=tokenbalance&address=%s&contractaddress=%s"
                .formatted(NOBODY, old),
            0,
            "module=stats&action=tokensupply&contractaddress=" + old,
            now.supply(old),
            "module=stats&action=tokensupplyhistory&blockno=30" + ofToken,
            past.supply(token),
            "module=token&action=tokenholdercount" + ofToken,
            now.balances().get(token).size())
        .forEach(
            (query, expected) ->
                assertThat(result(query).textValue()).as(query).isEqualTo(expected.toString()));
    assertThat(rows("module=account&action=balancemulti&address=" + holder + "," + NOBODY))
        .containsExactly(
            Map.of("account", holder, "balance", now.balance("native", holder).toString()),
            Map.of("account", NOBODY, "balance", "0"));
    assertThat(rows("module=token&action=tokenholderlist&page=2&offset=3" + ofToken))
        .extracting(each -> row(each.get("TokenHolderAddress"), each.get("TokenHolderQuantity")))
        .isEqualTo(Expected.richList(now, token).subList(3, 6));
  }

  @Test
  void aBlockHasItsTipsAndIsFoundByTime() {
    BigInteger tips = tips(node, "0x14");
    JsonNode block = askNode(node, "eth_getBlockByNumber", "0x14", false);
    long time = CHAIN.at(20).time().getEpochSecond();
    JsonNode reward = result("module=block&action=getblockreward&blockno=20");

    assertThat(tips).isPositive();
    assertThat(
            Stream.of("blockReward", "blockMiner", "timeStamp")
                .map(name -> reward.get(name).textValue()))
        .containsExactlyElementsOf(row(tips, block.get("miner").asText(), time));
    List<Long> times =
        IntStream.rangeClosed(0, HEAD)
            .mapToObj(height -> CHAIN.at(height).time().getEpochSecond())
            .toList();
    for (long asked : List.of(times.get(0), time - 1, time, time + 1, times.get(HEAD))) {
      String query = "module=block&action=getblocknobytime&timestamp=" + asked + "&closest=";
      assertThat(row(result(query + "before").textValue(), result(query + "after").textValue()))
          .isEqualTo(
              row(
                  times.stream().filter(each -> each <= asked).count() - 1,
                  times.stream().filter(each -> each < asked).count()));
    }
    assertThat(
            result("module=block&action=getblocknobytime&timestamp=" + (times.get(HEAD) + 1))
                .textValue())
        .isEqualTo("60");
  }

  @ParameterizedTest
  @CsvSource({"0x1, 1, 0", "0x0, 0, 1"})
  void anOutcomeIsTheReceipts(String receipt, String status, String isError) {
    String hash =
        Maps.filterValues(MINED, each -> each.receipt().get("status").asText().equals(receipt))
            .keySet()
            .iterator()
            .next();
    String query = "module=transaction&txhash=" + hash + "&action=";

    assertThat(result(query + "gettxreceiptstatus").get("status").textValue()).isEqualTo(status);
    assertThat(result(query + "getstatus").get("isError").textValue()).isEqualTo(isError);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "module=account&action=txlist&address=$A|No transactions found|[]",
        "module=account&action=tokentx&contractaddress=$T&startblock=61|No transactions found|[]",
        "module=logs&action=getLogs&address=$A|No records found|[]",
        "module=account&action=txlist&address=$A&page=11&offset=1000|Result window is too large|null",
        "module=account&action=txlist&address=0x12|NOTOK|address is not valid",
        "module=account&action=txlist&address=$A&startblock=9&endblock=8|NOTOK|startblock",
        "module=account&action=tokentx&contractaddress=$T&from=$A|NOTOK|not supported",
        "module=account&action=tokenbalancehistory&address=$A&contractaddress=$T|NOTOK|blockno",
        "module=account&action=balancehistory&address=$A&blockno=61|NOTOK|not indexed",
        "module=account&action=tokenbalance&address=$A&contractaddress=$A|NOTOK|not known",
        "module=account&action=balance&address=$A&chainid=1|NOTOK|11155111",
        "module=account&action=txlistinternal&address=$A|NOTOK|not indexed",
        "module=token&action=tokenholderlist&contractaddress=$G|NOTOK|coverage is partial",
        "module=logs&action=getLogs&offset=1001|NOTOK|at most 1000",
        "module=logs&action=getLogs&topic0=$A&topic1=$A&topic2=$A&topic0_1_opr=or&topic1_2_opr=or|NOTOK|ambiguous",
        "module=block&action=getblocknobytime&timestamp=99999999999999&closest=before|NOTOK|No closest block",
        "module=contract&action=getabi&address=$A|NOTOK|not served",
        "module=proxy&action=eth_sendRawTransaction&hex=0x00|NOTOK|read-only",
        "module=proxy&action=debug_traceCall|NOTOK|invalid Action name",
        "apikey=x|NOTOK|invalid Module name"
      })
  void whatHasNoResultSaysWhy(String query, String message, String result) {
    JsonNode answer =
        ask(
            indexer.apiUrl(),
            query
                .replace("$A", NOBODY)
                .replace("$T", token)
                .replace("$G", first(TokenKind.GENESIS)));

    assertThat(answer.get("status").textValue()).isEqualTo("0");
    assertThat(answer.get("message").textValue()).startsWith(message);
    assertThat(answer.get("result").toString()).contains(result);
  }

  @Test
  void theProxyTakesAFormAndGivesTheNodesAnswer() throws IOException {
    Request request =
        new Request.Builder()
            .url(indexer.apiUrl() + "/v2/api?chainid=" + CHAIN_ID)
            .post(
                new FormBody.Builder()
                    .add("module", "proxy")
                    .add("action", "eth_getBlockByNumber")
                    .add("tag", "0x14")
                    .add("boolean", "true")
                    .add("apikey", "any")
                    .build())
            .build();
    try (Response response = new OkHttpClient().newCall(request).execute()) {
      JsonNode answer = JSON.readTree(response.body().bytes());

      assertThat(answer.get("jsonrpc").asText()).isEqualTo("2.0");
      assertThat(answer.get("result"))
          .isEqualTo(askNode(node, "eth_getBlockByNumber", "0x14", true));
    }
    assertThat(
            ask(
                    indexer.apiUrl(),
                    "module=proxy&action=eth_getTransactionReceipt&txhash=0x" + "0".repeat(64))
                .toString())
        .isEqualTo("{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":null}");
  }

  @ParameterizedTest
  @CsvSource({"no access at, false", "execution reverted: not yours at, true"})
  void theProxyTellsNothingOfTheProvider(String error, boolean isPassedOn) {
    try (Front front =
            new Front(
                node.handler(),
                call -> {
                  throw RpcError.server(
                      error + " http://" + node.url().getHost() + "/" + Front.KEY);
                });
        OtherApi api = new OtherApi(Access.PRIVATE, OtherApi.network(indexer, front.asked()))) {
      String message =
          ask(api.url(), "module=proxy&action=eth_call&gas=0xffffffffff&data=0x&to=" + token)
              .at("/error/message")
              .asText();

      assertThat(message).isNotEmpty().doesNotContain(Front.KEY, node.url().getHost());
      assertThat(message.contains(error)).isEqualTo(isPassedOn);
      assertThat(number(front.calls().get(0).param(0).get("gas"))).isEqualTo(10_000_000);
    }
  }

  @Test
  void anIndexThatStartsLateSaysWhatItLacks() throws Exception {
    String list = "module=account&action=tokentx&contractaddress=" + token;
    try (Indexer late = Indexer.of(node.url()).from(LATE_START).start();
        OtherApi both =
            new OtherApi(
                Access.PRIVATE, OtherApi.network(indexer, null), OtherApi.network(late, null))) {
      late.awaitBlock(HEAD, CHAIN.head().hash());
      String fromStart = list + "&startblock=" + LATE_START;
      String supply = "module=stats&action=tokensupply&contractaddress=" + token + "&network=";

      assertThat(ask(late.apiUrl(), list).get("message").asText())
          .isEqualTo("OK-Blocks before 50 are not indexed");
      assertThat(ask(late.apiUrl(), fromStart)).isEqualTo(ask(indexer.apiUrl(), fromStart));
      assertThat(ask(late.apiUrl(), list + "&startblock=49").get("result").asText())
          .contains("Block 49 is not indexed");
      assertThat(ask(both.url(), list).get("result").asText()).contains("chainid", late.network());
      assertThat(ask(both.url(), supply + indexer.network()).get("result").asText())
          .isEqualTo(CHAIN.head().supply(token).toString());
      assertThat(ask(both.url(), supply + late.network()).get("result").asText())
          .contains("coverage is partial");
    }
  }

  @Test
  void aMinedBlockOfEthereumAddsItsCoinsAndUncles() throws Exception {
    EvmChain ethereum = new EvmChain(ChainConfig.small(47).withChainId(1));
    ethereum.mine(3);
    Map<String, Object> headers =
        Map.of(
            "eth_getBlockByHash", Map.of("uncles", List.of("0x01")),
            "eth_getUncleByBlockHashAndIndex", Map.of("miner", NOBODY, "number", "0x1"));
    try (EvmNode mined = EvmNode.start(ethereum);
        Indexer early = Indexer.of(mined.url()).start();
        Front front = new Front(mined.handler(), call -> headers.get(call.method()));
        OtherApi api = new OtherApi(Access.PRIVATE, OtherApi.network(early, front.asked()))) {
      early.awaitBlock(3, ethereum.head().hash());
      JsonNode reward =
          ask(api.url(), "module=block&action=getblockreward&blockno=3").get("result");

      assertThat(reward.at("/uncles/0/blockreward").textValue()).isEqualTo("3750000000000000000");
      assertThat(reward.get("uncleInclusionReward").textValue()).isEqualTo("156250000000000000");
      assertThat(new BigInteger(reward.get("blockReward").textValue()))
          .isEqualTo(tips(mined, "0x3").add(new BigInteger("5156250000000000000")));
    }
  }

  @Test
  void aTokenScopeListsTransfersWithoutTheirTransactions() throws Exception {
    String list = "module=account&action=tokentx&contractaddress=" + token;
    JsonNode expected = result(list);
    List<String> absent =
        List.of(
            "nonce",
            "transactionIndex",
            "methodId",
            "gas",
            "gasPrice",
            "gasUsed",
            "cumulativeGasUsed");
    expected.forEach(row -> ((ObjectNode) row).remove(absent));
    try (Indexer scoped = Indexer.of(node.url()).scope(Scope.ofTokens(List.of(token))).start()) {
      scoped.awaitBlock(HEAD, CHAIN.head().hash());

      assertThat(ask(scoped.apiUrl(), list).get("result")).isEqualTo(expected);
      assertThat(
              ask(
                      scoped.apiUrl(),
                      "module=account&action=balancehistory&blockno=9&address=" + holder)
                  .get("result")
                  .asText())
          .isEqualTo(CHAIN.at(9).balance("native", holder).toString());
    }
  }

  @Test
  void rowsTooLargeToHoldAreRefused() {
    try (Client clickHouse = Stack.platform().services().reader().connect()) {
      Network network = OtherApi.network(indexer, null);
      Reading reading =
          new Networks(clickHouse, () -> List.of(network), Host.idle()).read(network.name());
      String inputs =
          "SELECT repeat(toString(number), 25000) FROM numbers(1000, 1000) SETTINGS max_block_size = 10";

      assertThatThrownBy(() -> reading.rows(inputs, Map.of()))
          .hasMessageContaining("Ask for fewer rows");
    }
  }

  @Test
  @Tag("full")
  void ethersUnderstandsIt() throws Exception {
    Ledger past = CHAIN.at(30);
    BigInteger tokens = CHAIN.head().balance(token, holder);

    assertThat(
            Packages.node(
                    "etherscan.js", indexer.apiUrl(), Long.toString(CHAIN_ID), holder, token, "30")
                .lines())
        .containsExactlyElementsOf(
            row(
                HEAD,
                CHAIN.head().balance("native", holder),
                past.balance("native", holder),
                past.hash(),
                past.transactionCount(),
                true,
                tokens,
                tokens,
                0,
                "NOTOK"));
  }

  private static void assertPages(String query, List<Map<String, Object>> all) {
    assertThat(rows(query + "&startblock=0&endblock=99999999")).isEqualTo(all);
    assertThat(rows(query + "&sort=desc&page=2&offset=2"))
        .isEqualTo(Lists.partition(Lists.reverse(all), 2).get(1));
    Function<Map<String, Object>, Long> height =
        row -> Long.valueOf((String) row.get("blockNumber"));
    Range<Long> range =
        Range.closed(height.apply(all.get(1)), height.apply(all.get(all.size() - 2)));
    assertThat(
            rows(
                query
                    + "&startblock=%d&endblock=%d"
                        .formatted(range.lowerEndpoint(), range.upperEndpoint())))
        .isEqualTo(all.stream().filter(row -> range.contains(height.apply(row))).toList());
  }

  private static BigInteger tips(EvmNode of, String height) {
    BigInteger baseFee =
        number(askNode(of, "eth_getBlockByNumber", height, false).get("baseFeePerGas"));
    BigInteger tips = BigInteger.ZERO;
    for (JsonNode receipt : askNode(of, "eth_getBlockReceipts", height)) {
      BigInteger tip = number(receipt.get("effectiveGasPrice")).subtract(baseFee);
      tips = tips.add(tip.multiply(number(receipt.get("gasUsed"))));
    }
    return tips;
  }

  private static Map<String, Object> common(Mined mined) {
    Map<String, Object> fields = new HashMap<>();
    Stream.of("blockNumber", "nonce", "transactionIndex", "gas")
        .forEach(name -> fields.put(name, decimal(mined.transaction().get(name))));
    Stream.of("gasUsed", "cumulativeGasUsed")
        .forEach(name -> fields.put(name, decimal(mined.receipt().get(name))));
    Stream.of("hash", "blockHash")
        .forEach(name -> fields.put(name, mined.transaction().get(name).asText()));
    fields.put("gasPrice", decimal(mined.receipt().get("effectiveGasPrice")));
    fields.put("timeStamp", decimal(mined.block().get("timestamp")));
    fields.put("methodId", Ascii.truncate(mined.transaction().get("input").asText(), 10, ""));
    fields.put(
        "confirmations", Long.toString(HEAD + 1 - number(mined.block().get("number")).longValue()));
    return fields;
  }

  private static String first(TokenKind kind) {
    return CHAIN.head().tokens(kind).get(0).address();
  }

  private static BigInteger number(JsonNode quantity) {
    return new BigInteger(quantity.asText().substring(2), 16);
  }

  private static String decimal(JsonNode quantity) {
    return number(quantity).toString();
  }

  private static JsonNode askNode(EvmNode asked, String method, Object... parameters) {
    try {
      return JSON.readTree(
          asked.handler().answer(new RpcCall(method, JSON.valueToTree(parameters), null)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode ask(String api, String query) {
    Indexer.Reply reply = Indexer.askAt(api + "/api?" + query);
    assertThat(reply.status()).as("%s gave %s", query, reply.body()).isEqualTo(200);
    return reply.body();
  }

  private static JsonNode result(String query) {
    JsonNode answer = ask(indexer.apiUrl(), query);
    assertThat(row(answer.get("status").textValue(), answer.get("message").textValue()))
        .as("%s gave %s", query, answer)
        .containsExactly("1", "OK");
    return answer.get("result");
  }

  private static List<Map<String, Object>> rows(String query) {
    return JSON.convertValue(result(query), new TypeReference<>() {});
  }
}
