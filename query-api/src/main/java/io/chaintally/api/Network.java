package io.chaintally.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.api.faucet.Faucet;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.Scope;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A network that the API serves.
 *
 * @param node asked for what is not indexed
 */
public record Network(
    String name,
    ChainFormat format,
    boolean hasStake,
    Scope scope,
    @Nullable Node node,
    boolean hasAvailability,
    @Nullable Faucet faucet) {
  public Network(
      String name, ChainFormat format, boolean hasStake, Scope scope, @Nullable Node node) {
    this(name, format, hasStake, scope, node, false, null);
  }

  public Network withFormat(ChainFormat other) {
    return new Network(name, other, hasStake, scope, node, hasAvailability, faucet);
  }

  public Network withFaucet(Faucet offered) {
    return new Network(name, format, hasStake, scope, node, hasAvailability, offered);
  }

  public interface Node {
    /** The native balance after the block with this hash. */
    BigInteger balance(String address, String blockHash);

    /** The code at each address after that block, as hex with a leading 0x, where it is given. */
    Map<String, String> codes(List<String> addresses, String blockHash);

    /** Any JSON-RPC call. */
    Reply call(String method, Object... parameters);
  }

  /** A node's result or its error, or neither if it answered null. */
  public record Reply(@Nullable JsonNode result, @Nullable NodeError error) {}

  /** Its message tells nothing of the provider. */
  public record NodeError(int code, String message) {}
}
