package io.chaintally.points.programme;

import com.google.common.collect.Lists;
import io.chaintally.prices.Pair;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One way to earn.
 *
 * @param token what a position is counted in, unless that is not indexed
 * @param contract where the token lies while it is staked or lent
 * @param pool null unless the token is a share
 * @param price that of a whole token, or for a share that of the underlying token
 */
public record Asset(
    String name,
    Origin origin,
    @Nullable TokenRef token,
    @Nullable String contract,
    @Nullable Pool pool,
    Price price,
    Steps multipliers,
    Span span) {

  /** What tells how much each address has. */
  public sealed interface Origin {}

  /** The balances of the token, or of its receipt. */
  public record Balances(TokenRef token) implements Origin {}

  /**
   * What a contract's events add up to.
   *
   * @param deployed a height before which the contract has no event, if the programme gives one
   * @param overdraws whether a withdrawal may exceed the deposits, as with interest
   */
  public record Events(
      TokenRef token,
      String contract,
      List<EventRule> deposits,
      List<EventRule> withdrawals,
      @Nullable Long deployed,
      boolean overdraws)
      implements Origin {}

  /**
   * The rows of a CSV file.
   *
   * @param speller gives an address its canonical form
   * @param staleAfter the seconds for which its newest row vouches for it
   */
  public record Listed(Location location, UnaryOperator<String> speller, @Nullable Long staleAfter)
      implements Origin {}

  /** A share stands for its part of what this address holds of the underlying token. */
  public record Pool(TokenRef share, String address, TokenRef underlying) {}

  /** A constant, or the prices of a stored series. */
  public sealed interface Price {}

  public record Fixed(BigDecimal value) implements Price {
    @Override
    public String toString() {
      return value.stripTrailingZeros().toPlainString();
    }
  }

  public record Quoted(Pair pair) implements Price {
    @Override
    public String toString() {
      return pair.toString();
    }
  }

  public boolean needsBlocks() {
    return pool != null || !(origin instanceof Listed);
  }

  /** The addresses that hold for others, and so must not earn themselves. */
  public List<String> custodians() {
    return Stream.of(contract, pool == null ? null : pool.address())
        .filter(Objects::nonNull)
        .toList();
  }

  /** Whether the two would pay twice for the same tokens. */
  boolean overlaps(Asset other) {
    boolean isOtherSide =
        pool != null
            && other.pool != null
            && !pool.underlying().id().equals(other.pool.underlying().id());
    return !span.within(other.span).isEmpty() && !isOtherSide && countsTheSame(other);
  }

  private boolean countsTheSame(Asset other) {
    if (origin instanceof Balances own
        && other.origin instanceof Balances others
        && own.token().toString().equals(others.token().toString())) {
      return true;
    }
    if (origin instanceof Listed own
        && other.origin instanceof Listed others
        && own.location().equals(others.location())) {
      return true;
    }
    boolean isOtherLedger =
        origin instanceof Events own
            && other.origin instanceof Events others
            && Collections.disjoint(
                Lists.transform(own.deposits(), EventRule::identity),
                Lists.transform(others.deposits(), EventRule::identity));
    return contract != null
        && contract.equals(other.contract)
        && String.valueOf(token).equals(String.valueOf(other.token))
        && !isOtherLedger;
  }
}
