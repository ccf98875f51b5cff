package io.chaintally.simnode.cosmos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.simnode.Fault;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.RpcCall;
import io.chaintally.simnode.RpcError;
import io.chaintally.simnode.RpcHandler;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** CometBFT's RPC, with parameters by position. */
final class CosmosMethods implements RpcHandler {
  /** Real chunks have 16 MiB. */
  private static final int GENESIS_CHUNK = 1 << 12;

  private final CosmosChain chain;
  private final byte[] genesis;
  volatile CosmosNodeOptions options;

  CosmosMethods(CosmosChain chain, CosmosNodeOptions options) {
    this.chain = chain;
    this.options = options;
    genesis = chain.genesisJson().getBytes(UTF_8);
  }

  /** CometBFT's default. */
  @Override
  public int batchLimit() {
    return 10;
  }

  @Override
  public byte[] answer(RpcCall call) {
    return switch (call.method()) {
      case "status" -> Json.bytes(status());
      case "abci_info" ->
          Json.bytes(
              Map.of("response", Map.of("last_block_height", Long.toString(chain.height()))));
      case "block" -> block(call);
      case "block_results" -> results(call);
      case "genesis_chunked" -> Json.bytes(chunk(call.param(0).asInt()));
      case "abci_query" -> Json.bytes(Map.of("response", query(call)));
      default -> throw new RpcError(-32601, "Method not found");
    };
  }

  private ObjectNode status() {
    Block head = chain.head();
    ObjectNode status = Json.object();
    status
        .putObject("node_info")
        .put("network", chain.config().chainId())
        .put("version", head.height() < options.upgradeHeight() ? "0.34.29" : "0.38.17");
    status
        .putObject("sync_info")
        .put("latest_block_hash", head.hash())
        .put("latest_block_height", Long.toString(head.height()))
        .put("earliest_block_height", Long.toString(oldestBlock()))
        .put("catching_up", false);
    return status;
  }

  private byte[] block(RpcCall call) {
    Block block = named(call);
    return BlockJson.block(
        chain.config().chainId(), block, cut(block, call.fault() == Fault.SHORT_BLOCK));
  }

  private byte[] results(RpcCall call) {
    Block block = named(call);
    if (call.fault() == Fault.NULL_RESULT) {
      throw internal("could not find results for height #" + block.height());
    }
    if (call.fault() == Fault.RECEIPTS_OF_ANOTHER_BLOCK) {
      block = chain.at(oldestBlock());
    }
    return BlockJson.results(
        block,
        call.fault() == Fault.EMPTY_RECEIPTS
            ? List.of()
            : cut(block, call.fault() == Fault.SHORT_RECEIPTS),
        block.height() < options.upgradeHeight());
  }

  private Map<String, String> chunk(int number) {
    int from = number * GENESIS_CHUNK;
    byte[] part = Arrays.copyOfRange(genesis, from, Math.min(genesis.length, from + GENESIS_CHUNK));
    return Map.of(
        "chunk", Integer.toString(number),
        "total", Integer.toString((genesis.length + GENESIS_CHUNK - 1) / GENESIS_CHUNK),
        "data", Base64.getEncoder().encodeToString(part));
  }

  private ObjectNode query(RpcCall call) {
    long head = chain.height();
    long height = call.param(2).asLong() == 0 ? head : call.param(2).asLong();
    CosmosNodeOptions kept = options;
    boolean pruned = height < Math.min(head, kept.oldestState());
    Map<Integer, Object> request = Wire.read(HexFormat.of().parseHex(call.param(1).asText()));
    ObjectNode response = Json.object().put("code", 0).put("height", Long.toString(height));
    try {
      if (height > head) {
        throw new Queries.Refusal(26, "cannot query with height in the future: invalid height");
      }
      if (pruned && !kept.oldSdk()) {
        throw new Queries.Refusal(
            18,
            "failed to load state at height %d; version does not exist (latest height: %d): invalid request"
                .formatted(height, head));
      }
      Wire value =
          chain.read(
              ledger ->
                  new Queries(pruned ? new Ledger() : ledger, height, request, kept.oldSdk())
                      .answer(call.param(0).asText()));
      return response.put("log", "").put("value", value.bytes()).put("codespace", "");
    } catch (Queries.Refusal e) {
      return response
          .put("code", e.code)
          .put("log", e.getMessage())
          .put("codespace", "sdk")
          .putNull("value");
    }
  }

  private Block named(RpcCall call) {
    long height = call.param(0).asLong();
    if (height > chain.height()) {
      throw internal(
          "height %d must be less than or equal to the current blockchain height %d"
              .formatted(height, chain.height()));
    }
    if (height < oldestBlock()) {
      throw internal(
          "height %d is not available, lowest height is %d".formatted(height, oldestBlock()));
    }
    return chain.at(height);
  }

  private long oldestBlock() {
    return Math.max(chain.config().firstHeight(), options.oldestBlock());
  }

  private static List<Block.Tx> cut(Block block, boolean withoutLast) {
    List<Block.Tx> all = block.transactions();
    return withoutLast && !all.isEmpty() ? all.subList(0, all.size() - 1) : all;
  }

  private static RpcError internal(String data) {
    return new RpcError(-32603, "Internal error", data);
  }
}
