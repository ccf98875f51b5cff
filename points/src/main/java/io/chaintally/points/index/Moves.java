package io.chaintally.points.index;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Changes of positions, address by address in ascending order. Amounts are in whole tokens. */
public interface Moves extends AutoCloseable {
  /** Follows one address through time. */
  interface Follower {
    void holds(long time, BigDecimal balance);
  }

  /** Null at the end. */
  @Nullable String nextAddress();

  /** Tells the next address's moves, and passes on to the one after. */
  void play(BigDecimal opening, Follower follower);

  /** Fails if all positions at the end cannot add up to this. */
  default void checkSum(BigDecimal sum) {}

  @Override
  default void close() {}
}
