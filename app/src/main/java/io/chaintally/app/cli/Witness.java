package io.chaintally.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.ingest.rpc.Provider;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Map;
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

  /** What the balances are that {@link #balances} leaves out. */
  default String leftOut() {
    return "balances that the contract does not tell";
  }

  /** Null if the token does not tell. */
  @Nullable Supply supply(JsonNode token);

  @Override
  void close();
}
