package io.chaintally.points;

import io.chaintally.points.programme.Span;
import java.math.BigDecimal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an earlier calculation left, for a later one to go on from. */
public interface Opening {
  /** One source's holdings, in the order of their addresses. */
  interface Carried extends AutoCloseable {
    /** Null at the end. */
    @Nullable Holding next();

    @Override
    default void close() {}
  }

  Opening NONE =
      new Opening() {
        @Override
        public long time() {
          return Span.ALWAYS;
        }

        @Override
        public @Nullable Carried holdings(String source) {
          return null;
        }

        @Override
        public Map<Referred, BigDecimal> referrals() {
          return Map.of();
        }
      };

  long time();

  /** Null if the source had not begun by then. */
  @Nullable Carried holdings(String source);

  Map<Referred, BigDecimal> referrals();
}
