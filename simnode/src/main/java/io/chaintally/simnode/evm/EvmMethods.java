package io.chaintally.simnode.evm;

import static io.chaintally.simnode.evm.Hex.quantity;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import io.chaintally.simnode.Fault;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.RpcCall;
import io.chaintally.simnode.RpcError;
import io.chaintally.simnode.RpcHandler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The JSON-RPC methods of the node. */
final class EvmMethods implements RpcHandler {
  private final EvmChain chain;
  private final BlockAnswers answers;
  private volatile NodeOptions options;

  EvmMethods(EvmChain chain, BlockAnswers answers, NodeOptions options) {
    this.chain = chain;
    this.answers = answers;
    this.options = options;
  }

  void setOptions(NodeOptions options) {
    this.options = options;
  }

  @Override
  public int batchLimit() {
    return options.batchLimit();
  }

  @Override
  public Duration latency() {
    return options.latency();
  }

  @Override
  public byte[] answer(RpcCall call) {
    return switch (call.method()) {
      case "eth_chainId" -> Json.bytes(quantity(chain.config().chainId()));
      case "net_version" -> Json.bytes(String.valueOf(chain.config().chainId()));
      case "eth_blockNumber" ->
          Json.bytes(quantity(Math.min(chain.height(), options.view().lastBlock())));
      case "eth_getBlockByNumber", "eth_getBlockByHash" -> block(call);
      case "eth_getBlockReceipts" -> receipts(call);
      case "eth_getTransactionReceipt" -> Json.bytes(receipt(call));
      case "debug_traceBlockByNumber", "debug_traceBlockByHash" -> traces(call);
      case "eth_getBalance", "eth_getCode", "eth_call" ->
          Json.bytes(StateMethods.answer(call, finder().state(call.param(1))));
      case "eth_getLogs" -> logs(call.param(0));
      default -> throw RpcError.noSuchMethod(call.method());
    };
  }

  private byte[] block(RpcCall call) {
    Optional<Block> block = finder().find(call.param(0));
    if (block.isEmpty() || call.fault() == Fault.NULL_RESULT) {
      return Json.bytes(null);
    }
    boolean full = call.param(1).asBoolean();
    byte[] whole =
        answers.get(
            block.get(),
            full ? BlockAnswers.Answer.FULL_BLOCK : BlockAnswers.Answer.BLOCK_WITH_HASHES);
    return full && call.fault() == Fault.SHORT_BLOCK ? withoutLastTransaction(whole) : whole;
  }

  private static byte[] withoutLastTransaction(byte[] whole) {
    try {
      JsonNode block = Json.read(whole);
      ArrayNode transactions = (ArrayNode) block.required("transactions");
      transactions.remove(transactions.size() - 1);
      return Json.bytes(block);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private byte[] receipts(RpcCall call) {
    if (!options.blockReceipts()) {
      throw RpcError.noSuchMethod(call.method());
    }
    Block block = finder().find(call.param(0)).orElse(null);
    Fault fault = call.fault();
    if (block == null || fault == Fault.NULL_RESULT) {
      return Json.bytes(null);
    } else if (fault == Fault.EMPTY_RECEIPTS) {
      return Json.bytes(Json.array());
    } else if (fault == Fault.SHORT_RECEIPTS) {
      ArrayNode receipts = ReceiptJson.receipts(block);
      receipts.remove(receipts.size() - 1);
      return Json.bytes(receipts);
    }
    Block source = fault == Fault.RECEIPTS_OF_ANOTHER_BLOCK ? neighbourOf(block) : block;
    return answers.get(source, BlockAnswers.Answer.RECEIPTS);
  }

  /** A rival at the same height if there is one, else the parent. */
  private Block neighbourOf(Block block) {
    String hash =
        chain.hashesAt(block.height()).stream()
            .filter(other -> !other.equals(block.hash()))
            .findFirst()
            .orElse(block.parentHash());
    return chain.query(history -> history.at(hash)).orElse(block);
  }

  private @Nullable ObjectNode receipt(RpcCall call) {
    String hash = StateMethods.hex(call.param(0), "{64}");
    Block block = chain.query(history -> history.at(Transaction.heightOf(hash))).orElse(null);
    if (block == null
        || call.fault() == Fault.NULL_RESULT
        || block.height() < options.view().firstBlock()
        || block.height() > options.view().lastBlock()) {
      return null;
    }
    int index = Iterables.indexOf(block.transactions(), each -> each.hash().equals(hash));
    return index < 0 ? null : ReceiptJson.receipt(block, index);
  }

  private byte[] traces(RpcCall call) {
    if (!options.traces()) {
      throw RpcError.noSuchMethod(call.method());
    }
    Block block =
        finder()
            .find(call.param(0))
            .orElseThrow(() -> RpcError.server("block " + call.param(0).asText() + " not found"));
    if (block.height() == 0) {
      throw RpcError.server("genesis is not traceable");
    }
    finder().requireState(block.height() - 1);
    JsonNode settings = call.param(1).path("tracerConfig");
    if (!call.param(1).path("tracer").asText().equals("prestateTracer")
        || !settings.path("diffMode").asBoolean()) {
      throw RpcError.invalidArgument("only prestateTracer with diffMode is simulated");
    }
    return settings.path("disableCode").asBoolean()
        ? answers.get(block, BlockAnswers.Answer.TRACES_WITHOUT_CODE)
        : Json.bytes(TraceJson.stateDiffs(block, true));
  }

  private byte[] logs(JsonNode request) {
    List<Block> blocks =
        request.hasNonNull("blockHash")
            ? List.of(finder().find(request).orElseThrow(() -> RpcError.server("unknown block")))
            : finder().range(request.path("fromBlock"), request.path("toBlock"));
    return answers.logs(blocks, LogFilter.of(request));
  }

  private BlockFinder finder() {
    return new BlockFinder(chain, options);
  }
}
