package io.chaintally.points.index;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;

import com.clickhouse.client.api.query.GenericRecord;
import com.google.common.collect.Iterables;
import io.chaintally.points.programme.Asset;
import io.chaintally.points.programme.Span;
import io.chaintally.points.programme.Steps;
import io.chaintally.points.sql.RowReader;
import io.chaintally.schemas.Failure;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How much of the underlying token one share of a pool or vault stands for. */
public final class PoolShares {
  /**
   * The quotient is rounded up so finely that no position is off by 10^-40 tokens. Up, so that the
   * one rounding down at the end gives what exact fractions would: three thirds stay one.
   */
  private static final int GUARD_DIGITS = 40;

  private static final BigDecimal UNKNOWN = ONE.negate();

  private final Index index;
  private final String address;
  private final IndexedToken share;
  private final IndexedToken underlying;

  /** Of the underlying token only the pool's own balance is needed, so it may be partial. */
  public PoolShares(Index index, Asset.Pool pool, Span span) {
    this.index = index;
    address = pool.address();
    long end = index.cut(span.to());
    share = IndexedToken.find(index, pool.share());
    share.requireCompleteFrom(span.from());
    underlying = IndexedToken.find(index, pool.underlying());
    if (underlying.coverage().equals("unreliable")) {
      throw underlying.doubt();
    }
    if (lastChangeBefore(end) == null && share.supplyBefore(end).signum() > 0) {
      throw new Failure(
          "%s has shares, and %s has never held %s"
              .formatted(pool.share(), address, pool.underlying().id()),
          "Give the address that holds it as pool, or list the holders under positions");
    }
  }

  /** In whole tokens for a whole share. */
  public Steps during(Span span) {
    Index.Stretch blocks = index.stretch(span);
    return reserves(blocks, span).combine(supplies(blocks, span), this::quotient).within(span);
  }

  public String seal(long time) {
    return String.join(
        " ",
        address,
        share.seal(time),
        underlying.ref() + " " + underlying.decimals(),
        // Audits fill in the totals of a partial token at times of their own.
        underlying.isComplete()
            ? underlying.seal(time)
            : reserveBefore(index.cut(time)).toPlainString());
  }

  private BigDecimal quotient(BigDecimal reserve, BigDecimal supply) {
    if (supply.signum() == 0) {
      return ZERO;
    }
    if (reserve.signum() < 0) {
      throw new Failure(
          "What %s holds of %s is not known for all the time".formatted(address, underlying.ref()),
          "Check that it is the pool's address, and index with a node that has the old state");
    }
    int wholeDigits = Math.max(0, supply.precision() - supply.scale());
    return reserve.divide(supply, wholeDigits + GUARD_DIGITS, RoundingMode.UP);
  }

  private Steps reserves(Index.Stretch blocks, Span span) {
    String query =
        """
        SELECT height, time, balance FROM _changes
        WHERE token = {token:String} AND address = {address:String}
            AND height >= {first:UInt64} AND height < {end:UInt64} AND %s
        ORDER BY height, sequence
        """;
    return steps(
        underlying, query.formatted(Index.CANONICAL), blocks, span, reserveBefore(blocks.first()));
  }

  private Steps supplies(Index.Stretch blocks, Span span) {
    String query =
        """
        WITH history AS (
            SELECT height, sequence, known_supply FROM _token_history
            WHERE token = {token:String} AND height >= {first:UInt64} AND height < {end:UInt64} AND %1$s)
        SELECT height, time, known_supply FROM history
        JOIN (SELECT height, time FROM _blocks WHERE height IN (SELECT height FROM history) AND %1$s) AS b USING height
        ORDER BY height, sequence
        """;
    return steps(
        share, query.formatted(Index.CANONICAL), blocks, span, share.supplyBefore(blocks.first()));
  }

  private Steps steps(
      IndexedToken token, String query, Index.Stretch blocks, Span span, BigDecimal opening) {
    Steps.Builder steps = new Steps.Builder().set(span.from(), opening);
    Map<String, Object> parameters =
        Map.of(
            "token",
            token.ref().id(),
            "address",
            address,
            "first",
            blocks.first(),
            "end",
            blocks.end());
    try (RowReader rows = index.stream(query, parameters)) {
      while (rows.hasRow()) {
        long time = blocks.timeOf(rows.int64(), rows.int64());
        BigInteger amount = rows.nullableUint256();
        steps.set(time, amount == null ? UNKNOWN : token.whole(amount));
      }
    }
    return steps.build();
  }

  private BigDecimal reserveBefore(long height) {
    GenericRecord last = lastChangeBefore(height);
    if (last == null) {
      return underlying.isComplete() ? ZERO : UNKNOWN;
    }
    return last.hasValue(1) ? underlying.whole(last.getBigInteger(1)) : UNKNOWN;
  }

  private @Nullable GenericRecord lastChangeBefore(long height) {
    return Iterables.getFirst(
        index.rows(
            """
            SELECT balance FROM _changes
            WHERE token = {token:String} AND address = {address:String} AND height < %d AND %s
            ORDER BY token DESC, address DESC, height DESC, sequence DESC LIMIT 1
            """
                .formatted(height, Index.CANONICAL),
            Map.of("token", underlying.ref().id(), "address", address)),
        null);
  }
}
