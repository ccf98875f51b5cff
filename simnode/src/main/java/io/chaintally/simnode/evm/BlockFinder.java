package io.chaintally.simnode.evm;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.simnode.RpcError;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Finds the block that a parameter names: a number, a tag, a hash, or an object holding one. */
record BlockFinder(EvmChain chain, NodeOptions options) {
  Optional<Block> find(JsonNode parameter) {
    String name = nameIn(parameter);
    Optional<Block> found =
        chain.query(
            history -> name.length() == 66 ? history.at(name) : history.at(height(history, name)));
    if (found.isPresent() && found.get().height() < options.view().firstBlock()) {
      throw prunedHistory();
    }
    return found.filter(block -> block.height() <= options.view().lastBlock());
  }

  /** The state after the block, unless the node lacks the block or has pruned its state. */
  Ledger state(JsonNode parameter) {
    Block block = find(parameter).orElseThrow(() -> RpcError.server("header not found"));
    requireState(block.height());
    return new Ledger(chain, block);
  }

  void requireState(long height) {
    if (chain.height() - height > options.stateHistory()
        || !chain.query(history -> history.hasStateAt(height))) {
      throw RpcError.server(
          "missing trie node: the state at block " + height + " is not available");
    }
  }

  List<Block> range(JsonNode from, JsonNode to) {
    return chain.query(
        history -> {
          long first = height(history, nameIn(from));
          long last = height(history, nameIn(to));
          if (first > last) {
            throw new RpcError(-32602, "invalid block range params");
          }
          if (last > history.head().height()) {
            throw new RpcError(-32602, "block range extends beyond current head block");
          }
          if (first < last && history.forgot(first + 1)) {
            throw prunedHistory();
          }
          return history.range(first, last);
        });
  }

  static String nameIn(JsonNode parameter) {
    JsonNode name =
        parameter.isObject()
            ? parameter.path(parameter.has("blockHash") ? "blockHash" : "blockNumber")
            : parameter;
    return name.isMissingNode() || name.isNull()
        ? "latest"
        : name.asText().toLowerCase(Locale.ROOT);
  }

  private long height(History history, String name) {
    long height =
        switch (name) {
          case "latest", "pending" -> Math.min(history.head().height(), options.view().lastBlock());
          case "earliest" -> 0;
          case "safe" -> below(history, finalityDepth(name) / 2);
          case "finalized" -> below(history, finalityDepth(name));
          default -> number(name);
        };
    if (history.forgot(height)) {
      throw prunedHistory();
    }
    return height;
  }

  /** Counted from the peak, so that a shorter replacement does not take finality back. */
  private long below(History history, int depth) {
    long peak = Math.min(history.peakHeight(), options.view().lastBlock());
    long highest = Math.min(history.head().height(), options.view().lastFinalized());
    return Math.max(0, Math.min(highest, peak - depth));
  }

  private int finalityDepth(String tag) {
    return options.finalityDepth().orElseThrow(() -> RpcError.server(tag + " block not found"));
  }

  static long number(String text) {
    if (!text.matches("0x(0|[1-9a-f][0-9a-f]{0,14})")) {
      throw RpcError.invalidArgument("not a block number: " + text);
    }
    return Long.decode(text);
  }

  private static RpcError prunedHistory() {
    return new RpcError(4444, "pruned history unavailable");
  }
}
