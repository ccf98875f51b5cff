package io.chaintally.app;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.api.Budget;
import io.chaintally.api.Network;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.evm.EvmNode;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcError;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;

/** An EVM node, as the API asks it for what is not indexed, within the request's time. */
public record AskedNode(EvmNode node) implements Network.Node {
  @Override
  public BigInteger balance(String address, String blockHash) {
    return Budget.waitFor(() -> node.balance(address, blockHash));
  }

  @Override
  public Map<String, String> codes(List<String> addresses, String blockHash) {
    try {
      return Budget.waitFor(() -> node.codes(addresses, blockHash));
    } catch (NodeException e) {
      return Map.of();
    }
  }

  @Override
  public Network.Reply call(String method, Object... parameters) {
    try {
      Answer<JsonNode> answer =
          Budget.waitFor(() -> node.rpc().at(Priority.USER).call(method, parameters));
      RpcError error = answer.error();
      return new Network.Reply(
          answer.result(), error == null ? null : new Network.NodeError(error.code(), told(error)));
    } catch (NodeException e) {
      return new Network.Reply(null, new Network.NodeError(-32_603, "the node did not answer"));
    }
  }

  /** A provider's own words can name the operator's account or endpoint. */
  private String told(RpcError error) {
    if (error.isRevert()) {
      String message = error.message();
      for (Provider provider : node.rpc().providers()) {
        message = message.replace(provider.toString().replaceFirst(":[0-9]+$", ""), "***");
      }
      return message;
    }
    if (error.isPruned()) {
      return "the node no longer has this block or its state";
    }
    if (error.isUnsupported()) {
      return "the node does not offer this method";
    }
    // Clients look for these words.
    return error.message().contains("insufficient funds")
        ? "insufficient funds"
        : "the node refused the call";
  }
}
