package io.chaintally.api;

import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.Scope;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A network that the API serves.
 *
 * @param node asked for a native balance where those are not indexed
 */
public record Network(
    String name, ChainFormat format, boolean hasStake, Scope scope, @Nullable Node node) {
  public interface Node {
    /** The native balance after the block with this hash. */
    BigInteger balance(String address, String blockHash);

    /** The code at an address after that block, as hex with a leading 0x. */
    String code(String address, String blockHash);
  }
}
