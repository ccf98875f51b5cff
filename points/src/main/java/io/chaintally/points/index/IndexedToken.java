package io.chaintally.points.index;

import static java.math.BigDecimal.ZERO;

import com.clickhouse.client.api.query.GenericRecord;
import com.google.common.collect.Iterables;
import io.chaintally.chains.ChainFormat;
import io.chaintally.points.programme.Span;
import io.chaintally.points.programme.TokenRef;
import io.chaintally.schemas.Failure;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an index knows of a token.
 *
 * @param reason why its coverage is not complete
 */
record IndexedToken(
    Index index, TokenRef ref, int decimals, String coverage, String reason, long firstHeight) {
  private static final String COMPLETE = "complete";

  static IndexedToken find(Index index, TokenRef ref) {
    List<GenericRecord> found =
        index.rows(
            """
            SELECT if(standard IN ('erc721', 'erc1155'), 0, decimals), coverage,
                ifNull(coverage_reason, ''), first_height
            FROM _tokens_at(position = {position:UInt64}) WHERE token = {token:String} AND has_balances
            """,
            Map.of("token", ref.id()));
    if (found.isEmpty()) {
      throw new Failure(
          "%s has no balances of the token %s".formatted(ref.network(), ref.id()),
          "Check its id with `chaintally tokens`. If it is still to come, give it a later from");
    }
    GenericRecord row = found.get(0);
    if (ref.decimals() == null && !row.hasValue(1)) {
      throw new Failure(
          "The token %s does not tell its decimals".formatted(ref),
          "Give them in the programme, as decimals or underlyingDecimals");
    }
    return new IndexedToken(
        index,
        ref,
        ref.decimals() != null ? ref.decimals() : (int) row.getLong(1),
        row.getString(2),
        row.getString(3),
        row.getLong(4));
  }

  boolean isComplete() {
    return coverage.equals(COMPLETE);
  }

  /** Every holder's balance must be known from this time on. */
  void requireCompleteFrom(long time) {
    if (!isComplete()) {
      throw doubt();
    }
    // A contract is complete only if it is younger than the index. Others can be so by a snapshot.
    boolean isYounger =
        firstHeight > index.startHeight()
            || (index.format().hasContracts() && !ref.id().equals(ChainFormat.NATIVE));
    if (!index.startsAtGenesis() && !isYounger && index.startTime() > time) {
      throw new Failure(
          "%s is indexed from %s (block %d), and %s counts from %s"
              .formatted(
                  index.name(),
                  Span.text(index.startTime()),
                  index.startHeight(),
                  ref.id(),
                  Span.text(time)),
          "Index from an earlier block, or give it a later from");
    }
  }

  Failure doubt() {
    return new Failure(
        "The coverage of %s is %s (%s)".formatted(ref, coverage, reason.replaceFirst("\\.$", "")),
        coverage.equals("partial")
            ? "Index it from its creation on, or list its holders under positions"
            : "List its holders under positions, or count a wrapper of it");
  }

  BigDecimal whole(BigInteger baseUnits) {
    return new BigDecimal(baseUnits, decimals);
  }

  /** The height, the holders, the supply and the transfers after its last change before a block. */
  @Nullable GenericRecord totalsBefore(long height) {
    return Iterables.getFirst(
        index.rows(
            """
            SELECT height, known_holders, known_supply, transfers FROM _token_history
            WHERE token = {token:String} AND height < %d AND %s
            ORDER BY token DESC, height DESC, sequence DESC LIMIT 1
            """
                .formatted(height, Index.CANONICAL),
            Map.of("token", ref.id())),
        null);
  }

  BigDecimal supplyBefore(long height) {
    GenericRecord totals = totalsBefore(height);
    return totals == null ? ZERO : whole(totals.getBigInteger(3));
  }

  /** A block's hash is not enough: a rewind can add transfers that a provider had left out. */
  String seal(long time) {
    GenericRecord totals = totalsBefore(index.cut(time));
    return ref
        + " "
        + decimals
        + (totals == null
            ? ""
            : " %s %d %s %d"
                .formatted(
                    index.hashAt(totals.getLong(1)),
                    totals.getLong(2),
                    totals.getBigInteger(3),
                    totals.getLong(4)));
  }
}
