package io.chaintally.points.index;

import io.chaintally.points.programme.Span;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The history of one source's positions, up to a time that it is known to cover. */
public interface Holdings {
  /**
   * The moves up to that time.
   *
   * @param span when they count. The times of earlier moves are only known to be earlier
   * @param withEarlier whether to start from the beginning, for want of opening balances
   * @param only null for all addresses
   */
  Moves read(Span span, boolean withEarlier, @Nullable Set<String> only);

  /** Text that differs if the history before a time does. */
  String seal(long time);
}
