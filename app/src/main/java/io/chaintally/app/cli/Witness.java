package io.chaintally.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a chain family's node says after one block. A token is given as the API describes it. A node
 * that cannot answer for the block causes a {@link io.chaintally.schemas.Failure}.
 */
interface Witness extends AutoCloseable {
  /**
   * A token's own count of its supply.
   *
   * @param unlisted what it counts for an address that no rich list has
   */
  record Supply(BigInteger total, BigInteger unlisted) {}

  /** By address. Those for which the token gives no answer are left out. */
  Map<String, BigInteger> balances(JsonNode token, Collection<String> addresses);

  /** Null if the token does not tell. */
  @Nullable Supply supply(JsonNode token);

  @Override
  void close();
}
