package io.chaintally.api;

import io.chaintally.avro.Coverage;
import org.jspecify.annotations.Nullable;

/**
 * A token and its totals. Holders and supply are null unless the coverage is complete.
 *
 * @param knownHolders how many rows its rich list has
 */
public record TokenInfo(
    String id,
    @Nullable String name,
    @Nullable String symbol,
    @Nullable Long decimals,
    String standard,
    @Nullable String contract,
    @Nullable Long holders,
    @Nullable String supply,
    String coverage,
    @Nullable String coverageReason,
    long knownHolders,
    @Nullable Long transfers,
    long firstHeight,
    boolean hasBalances) {

  /**
   * From the token's row of current state.
   *
   * @param totals the token's row of history, or null for a height before it was first seen
   */
  public static TokenInfo of(Row token, @Nullable Row totals) {
    boolean complete = token.text("coverage").equals(Coverage.complete.name());
    long knownHolders = totals == null ? 0 : totals.number("known_holders");
    long transfers = totals == null ? 0 : totals.number("transfers");
    String knownSupply = totals == null ? "0" : totals.amount("known_supply");
    return new TokenInfo(
        token.text("token"),
        token.textOrNull("name"),
        token.textOrNull("symbol"),
        token.numberOrNull("decimals"),
        token.text("standard"),
        token.textOrNull("contract"),
        complete ? knownHolders : null,
        complete ? knownSupply : null,
        token.text("coverage"),
        token.textOrNull("coverage_reason"),
        knownHolders,
        token.flag("has_transfers") ? transfers : null,
        token.number("first_height"),
        token.flag("has_balances"));
  }

  /** Whether an address that never moved the token is known to hold none. */
  public boolean knowsEveryHolder() {
    return holders != null;
  }

  public void requireBalances(String what) {
    if (!hasBalances) {
      throw Problem.unanswerable(
          "%s has no %s. %s They take the full scope and a node that gives them."
              .formatted(id, what, coverageReason));
    }
  }
}
