package io.chaintally.points;

import static java.math.BigDecimal.ONE;

import io.chaintally.points.index.Holdings;
import io.chaintally.points.index.PoolShares;
import io.chaintally.points.programme.Span;
import io.chaintally.points.programme.Steps;
import org.jspecify.annotations.Nullable;

/**
 * An asset or a boost whose records have been checked.
 *
 * @param span when it counts, up to the end of what is being worked out
 * @param pay null for a boost
 */
record Source(String name, Span span, Holdings holdings, @Nullable Pay pay) {
  /** What a whole token earns in a day is the product of these three. */
  record Pay(Steps prices, Steps multipliers, @Nullable PoolShares pool) {
    Steps underlying(Span span) {
      return pool == null ? Steps.constant(ONE) : pool.during(span);
    }

    Integral over(Span span) {
      return new Integral(prices.times(multipliers).within(span).times(underlying(span)));
    }
  }
}
