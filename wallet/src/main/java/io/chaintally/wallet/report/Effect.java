package io.chaintally.wallet.report;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction did to some addresses together, in one asset.
 *
 * @param transaction null for a change that no listed transaction explains
 * @param fee the part of the change that they paid as a fee, or null if that is not known
 * @param others the addresses on the other side
 */
public record Effect(
    @Nullable String transaction,
    long height,
    long time,
    Worth change,
    @Nullable BigInteger fee,
    List<String> others,
    @Nullable String note) {

  Effect noting(String more) {
    return new Effect(
        transaction, height, time, change, fee, others, note == null ? more : note + ", " + more);
  }
}
