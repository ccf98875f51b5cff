package io.chaintally.app.availability;

import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;

/** Which blocks to ask about next. New ones come first and in order, then older ones, backwards. */
final class Worklist {
  private static final int BATCH = 100;

  /** With more new blocks than this, the newest come first, and the rest count as older ones. */
  private static final int MAX_IN_ORDER = 1000;

  private static final IntervalFunction WAITS =
      IntervalFunction.ofExponentialBackoff(Duration.ofSeconds(1), 2, Duration.ofMinutes(30));

  private final RangeSet<Long> asked = TreeRangeSet.create();
  private final RangeSet<Long> missed = TreeRangeSet.create();

  private Instant lastRetry = Instant.EPOCH;
  private int retries;

  void noteAsked(long first, long last) {
    asked.add(Range.closedOpen(first, last + 1));
  }

  void noteMissed(long height) {
    missed.add(Range.closedOpen(height, height + 1));
  }

  /** For when nothing else is left. The wait doubles for as long as blocks are missed. */
  void retryWhenDue(Instant now) {
    if (missed.isEmpty()) {
      retries = 0;
    } else if (retries == 0 || now.isAfter(lastRetry.plusMillis(WAITS.apply(retries)))) {
      asked.removeAll(missed);
      missed.clear();
      retries++;
      lastRetry = now;
    }
  }

  /** Neighbours between the two heights, ascending, which now count as asked. Empty if all are. */
  List<Long> take(long first, long last) {
    if (first > last) {
      return List.of();
    }
    Range<Long> gap =
        Iterables.getFirst(
            asked
                .complement()
                .subRangeSet(Range.closedOpen(first, last + 1))
                .asDescendingSetOfRanges(),
            null);
    if (gap == null) {
      return List.of();
    }
    long low = gap.lowerEndpoint();
    long high = gap.upperEndpoint() - 1;
    long from = high == last && high - low < MAX_IN_ORDER ? low : Math.max(low, high - BATCH + 1);
    long to = Math.min(high, from + BATCH - 1);
    noteAsked(from, to);
    return LongStream.rangeClosed(from, to).boxed().toList();
  }
}
