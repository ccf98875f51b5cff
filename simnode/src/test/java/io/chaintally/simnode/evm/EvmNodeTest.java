package io.chaintally.simnode.evm;

import static io.chaintally.simnode.evm.Hex.quantity;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.base.Splitter;
import io.chaintally.simnode.Fault;
import io.chaintally.simnode.Json;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvmNodeTest {
  private static final Map<String, Object> DIFFS =
      Map.of(
          "tracer",
          "prestateTracer",
          "tracerConfig",
          Map.of("diffMode", true, "disableCode", true));

  private final EvmChain chain = reorganisedChain();
  private final EvmNode node = EvmNode.start(chain);
  private final RpcClient client = new RpcClient(node);

  private static EvmChain reorganisedChain() {
    EvmChain chain = new EvmChain(ChainConfig.small(5));
    chain.mine(40);
    chain.reorganise(5, 3);
    return chain;
  }

  @AfterEach
  void stopNode() {
    node.close();
  }

  @Test
  void theSameSeedGivesTheSameBytesAlsoWhenPrerendered(@TempDir Path folder) throws Exception {
    List<Object> batch = new ArrayList<>();
    for (int height = 0; height <= chain.height(); height++) {
      batch.add(RpcClient.request(1, "eth_getBlockByNumber", quantity(height), true));
      batch.add(RpcClient.request(2, "eth_getBlockReceipts", quantity(height)));
      batch.add(RpcClient.request(3, "debug_traceBlockByNumber", quantity(height), DIFFS));
    }
    try (EvmNode twin = EvmNode.start(reorganisedChain())) {
      twin.prerender(folder);
      assertThat(new RpcClient(twin).post(batch).body())
          .contains(chain.head().hash())
          .isEqualTo(client.post(batch).body());
    }
  }

  @Test
  void genesisTracesAndWithdrawalsGiveTheCoinBalances() throws Exception {
    Map<String, BigInteger> coins = new HashMap<>();
    Json.read(chain.genesisJson().getBytes(UTF_8))
        .get("alloc")
        .forEachEntry((address, account) -> coins.put(address, number(account.get("balance"))));
    for (int height = 1; height <= chain.height(); height++) {
      for (JsonNode trace :
          client.result("debug_traceBlockByHash", chain.at(height).hash(), DIFFS)) {
        JsonNode post = trace.at("/result/post");
        trace
            .at("/result/pre")
            .fieldNames()
            .forEachRemaining(
                address -> {
                  if (!post.has(address)) {
                    coins.remove(address);
                  }
                });
        post.propertyStream()
            .filter(entry -> entry.getValue().has("balance"))
            .forEach(entry -> coins.put(entry.getKey(), number(entry.getValue().get("balance"))));
      }
      JsonNode block = client.result("eth_getBlockByNumber", quantity(height), false);
      for (JsonNode withdrawal : block.get("withdrawals")) {
        BigInteger wei = number(withdrawal.get("amount")).multiply(BigInteger.TEN.pow(9));
        coins.merge(withdrawal.get("address").asText(), wei, BigInteger::add);
      }
    }
    coins.values().removeIf(balance -> balance.signum() == 0);

    assertThat(coins).isEqualTo(chain.head().balances().get(Token.NATIVE));
  }

  @Test
  void contractsAnswerWithTheLedgerOfAnOrphan() throws Exception {
    Ledger orphan = chain.at(chain.hashesAt(40).get(0));
    Map<String, String> block = Map.of("blockHash", orphan.hash());
    for (var token : orphan.balances().entrySet()) {
      var holder = token.getValue().entrySet().iterator().next();
      List<String> id = Splitter.on(':').splitToList(token.getKey());
      String input =
          id.size() == 1
              ? Hex.join("0x70a08231", Hex.words(holder.getKey()))
              : Hex.join(
                  "0x00fdd58e", Hex.words(holder.getKey(), quantity(new BigInteger(id.get(1)))));
      JsonNode balance =
          token.getKey().equals(Token.NATIVE)
              ? client.result("eth_getBalance", holder.getKey(), block)
              : client.result("eth_call", Map.of("to", id.get(0), "data", input), block);
      assertThat(number(balance)).isEqualTo(holder.getValue());
    }
  }

  @Test
  void singleReceiptsAndLogsAgreeWithBlockReceipts() throws Exception {
    ArrayNode logs = Json.array();
    for (JsonNode receipt : client.result("eth_getBlockReceipts", busiestBlock())) {
      assertThat(client.result("eth_getTransactionReceipt", receipt.get("transactionHash")))
          .isEqualTo(receipt);
      receipt.get("logs").forEach(logs::add);
    }
    assertThat(client.result("eth_getLogs", Map.of("blockHash", busiestBlock())))
        .isNotEmpty()
        .isEqualTo(logs);
    var transfers =
        logs.valueStream().filter(log -> log.at("/topics/0").asText().equals(Log.TRANSFER));
    assertThat(
            client.result(
                "eth_getLogs",
                Map.of("blockHash", busiestBlock(), "topics", List.of(List.of(Log.TRANSFER)))))
        .isNotEmpty()
        .containsExactlyElementsOf(transfers.toList());
  }

  @Test
  void aLimitedNodeRefusesAsGethDoes() throws Exception {
    node.setOptions(
        NodeOptions.defaults()
            .withTraces(false)
            .withBlockReceipts(false)
            .withBatchLimit(1)
            .withStateHistory(4)
            .withoutFinality());
    var call = RpcClient.request(7, "eth_chainId");

    assertThat(client.error("debug_traceBlockByNumber", "0x1", DIFFS)).contains("-32601");
    assertThat(client.error("eth_getBlockReceipts", "0x1")).contains("-32601");
    assertThat(client.error("eth_getBalance", Addresses.ZERO, "0x1")).contains("missing trie node");
    assertThat(client.error("eth_getBlockByNumber", "finalized", false)).contains("not found");
    assertThat(client.post(List.of(call, call)).body())
        .isEqualTo(
            """
            [{"jsonrpc":"2.0","id":7,"error":{"code":-32600,"message":"batch too large"}}]""");
  }

  @Test
  void everyFaultSpoilsAnAnswer() throws Exception {
    for (Fault fault : Fault.values()) {
      String method = fault == Fault.SHORT_BLOCK ? "eth_getBlockByHash" : "eth_getBlockReceipts";
      var batch =
          IntStream.range(0, 8)
              .mapToObj(id -> RpcClient.request(id, method, busiestBlock(), true))
              .toList();
      node.faults().inject(0);
      String sound = client.post(batch).body();
      node.faults().inject(1, fault);
      assertThat(client.post(batch).body()).as(fault.name()).isNotEqualTo(sound);
    }
    assertThat(node.faults().injected()).isEqualTo(Fault.values().length);
  }

  private String busiestBlock() {
    return LongStream.rangeClosed(1, chain.height())
        .mapToObj(chain::at)
        .max(Comparator.comparing(Ledger::logCount))
        .orElseThrow()
        .hash();
  }

  private static BigInteger number(JsonNode hex) {
    return Hex.number(hex.asText());
  }
}
