package io.chaintally.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.schemas.Failure;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a chain family's node says after one block. A token is given as the API describes it. A node
 * that cannot answer for the block causes a {@link io.chaintally.schemas.Failure}.
 */
interface Witness extends AutoCloseable {
  /**
   * The nodes to ask, and the block to ask about.
   *
   * @param hash null to take the node's block at that height
   */
  record Summons(
      List<Provider> nodes, @Nullable Integer rpcRate, long height, @Nullable String hash) {}

  /**
   * A token's own count of its supply.
   *
   * @param unlisted what it counts for an address that no rich list has
   */
  record Supply(BigInteger total, BigInteger unlisted) {}

  /** The block that it speaks of. */
  String hash();

  /** By address. Those for which the token gives no answer are left out. */
  Map<String, BigInteger> balances(JsonNode token, Collection<String> addresses);

  /** The same, for a witness that looks further where it finds another balance than the index. */
  default Map<String, BigInteger> balancesBeside(JsonNode token, Map<String, BigInteger> indexed) {
    return balances(token, indexed.keySet());
  }

  /** What the balances are that {@link #balances} leaves out. */
  default String leftOut() {
    return "balances that the contract does not tell";
  }

  /** Null if the token does not tell. */
  @Nullable Supply supply(JsonNode token);

  @Override
  void close();

  /** Tries a few times, and then fails for good. */
  static <T> T ask(Supplier<T> question) {
    RetryConfig patience =
        RetryConfig.custom()
            .maxAttempts(3)
            .intervalFunction(IntervalFunction.ofExponentialBackoff(Duration.ofMillis(200), 3))
            .retryExceptions(NodeException.class)
            .build();
    try {
      return Retry.of("verify", patience).executeSupplier(question);
    } catch (NodeException e) {
      throw new Failure(
          "Cannot compare: " + e.getMessage(),
          "Check that --rpc names a working node of this chain that has reached the block",
          e);
    }
  }
}
