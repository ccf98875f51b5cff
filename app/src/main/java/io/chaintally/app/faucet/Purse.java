package io.chaintally.app.faucet;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.api.Problem;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.ingest.rpc.RpcError;
import java.math.BigInteger;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.web3j.crypto.RawTransaction;
import org.web3j.utils.Numeric;

/** The faucet's account at the node. A node that does not answer throws {@link NodeException}. */
final class Purse {
  /** What a recipient's own code may use, at the faucet's cost. */
  private static final BigInteger SPARE_GAS = BigInteger.valueOf(100_000);

  private final FaucetKey key;
  private final RpcClient rpc;

  Purse(FaucetKey key, RpcClient rpc) {
    this.key = key;
    this.rpc = rpc.at(Priority.USER);
  }

  BigInteger balance() {
    return quantity("eth_getBalance", key.address(), "latest");
  }

  /** The nonce after those in blocks. */
  long minedNonce() {
    return quantity("eth_getTransactionCount", key.address(), "latest").longValueExact();
  }

  /** The nonce after those that the node holds too. */
  long pendingNonce() {
    return quantity("eth_getTransactionCount", key.address(), "pending").longValueExact();
  }

  /**
   * A signed payment, as hex.
   *
   * @param promised what payments that are in no block yet will take
   */
  String sign(String to, BigInteger amount, long nonce, BigInteger promised) {
    BigInteger funds = balance().subtract(promised).subtract(amount);
    requireFunds(funds);
    BigInteger gas = gasFor(to, amount);
    long chainId = quantity("eth_chainId").longValueExact();
    BigInteger price = quantity("eth_gasPrice");
    JsonNode baseFee =
        rpc.call("eth_getBlockByNumber", "latest", false)
            .require("the latest block")
            .path("baseFeePerGas");
    BigInteger number = BigInteger.valueOf(nonce);
    if (!baseFee.isTextual()) {
      requireFunds(funds.subtract(gas.multiply(price)));
      return key.sign(
          RawTransaction.createEtherTransaction(number, price, gas, to, amount), chainId);
    }
    BigInteger base = Numeric.toBigInt(baseFee.asText());
    BigInteger tip = price.subtract(base).max(BigInteger.ONE);
    // Room for the base fee to double while it waits.
    BigInteger most = base.shiftLeft(1).add(tip);
    requireFunds(funds.subtract(gas.multiply(most)));
    return key.sign(
        RawTransaction.createEtherTransaction(chainId, number, gas, to, amount, tip, most),
        chainId);
  }

  /** Can be repeated. Returns the node's reason if it does not have the transaction afterwards. */
  @Nullable RpcError send(Payment payment) {
    RpcError error = rpc.call("eth_sendRawTransaction", payment.signed()).error();
    if (error == null || error.message().matches("(?i).*already (known|imported|exists).*")) {
      return null;
    }
    // An earlier try can have got through, and be in a block by now.
    Answer<JsonNode> known = rpc.call("eth_getTransactionByHash", payment.hash());
    if (known.result() == null && (known.error() != null || !known.unanimous())) {
      throw new NodeException("the node does not tell whether it has " + payment.hash());
    }
    return known.result() == null ? error : null;
  }

  private BigInteger gasFor(String to, BigInteger amount) {
    String value = Numeric.encodeQuantity(amount);
    Answer<JsonNode> estimate =
        rpc.call("eth_estimateGas", Map.of("from", key.address(), "to", to, "value", value));
    // Some rollups charge their data as gas, so a plain payment's is not 21,000 everywhere.
    BigInteger plain =
        quantity(
            "eth_estimateGas", Map.of("from", key.address(), "to", key.address(), "value", value));
    BigInteger gas =
        estimate.result() == null ? null : Numeric.toBigInt(estimate.result().asText());
    if (gas == null || gas.compareTo(plain.add(SPARE_GAS)) > 0) {
      throw Problem.unanswerable(
          "This address is a contract that refuses coins, or takes too much gas for them.");
    }
    return gas.add(gas.shiftRight(2));
  }

  private static void requireFunds(BigInteger left) {
    if (left.signum() < 0) {
      throw Problem.unavailable("The faucet is empty.");
    }
  }

  private BigInteger quantity(String method, Object... parameters) {
    return Numeric.toBigInt(rpc.call(method, parameters).require(method).asText());
  }
}
