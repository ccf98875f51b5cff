package io.chaintally.wallet.ledger;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * One change to one address. Those of a block add up to the change of its balance.
 *
 * @param transaction null if it is {@link Kind#UNLISTED} or {@link Kind#OPENING}
 * @param other the other side of a {@link Kind#TRANSFER}
 */
public record Posting(
    Kind kind,
    @Nullable String transaction,
    long height,
    long time,
    Asset asset,
    BigInteger amount,
    @Nullable String other) {

  public enum Kind {
    TRANSFER,
    /** Inputs and outputs, whose other sides only the whole transaction shows. */
    POOLED,
    FEE,
    FEE_OF_FAILURE,
    /** Moves nothing, and says that a fee may be among the transfers. */
    UNKNOWN_FEE,
    /** A change that no listed transaction explains, such as a reward or a contract's payment. */
    UNLISTED,
    /** What the address held before its first indexed change. */
    OPENING
  }
}
