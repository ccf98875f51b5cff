package io.chaintally.ingest;

import io.chaintally.chains.Moment;
import io.chaintally.schemas.Failure;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The blocks that the user asked for. With no start, indexing resumes or the source decides. */
public record IndexRange(@Nullable Moment from, @Nullable Moment to) {
  long startHeight(ChainSource source, @Nullable Long stored) {
    if (from == null) {
      return stored != null ? stored : source.startHeight(null);
    }
    long start =
        from instanceof Moment.Time time
            ? firstHeightAfter(source, time.value().minusNanos(1), "--from")
            : Math.max(((Moment.Height) from).value(), source.firstHeight());
    if (stored != null && stored != start) {
      throw new Failure(
          "This network was indexed from height %d, not %d".formatted(stored, start),
          "Leave --from out to resume, or choose another --data folder");
    }
    return stored != null ? stored : source.startHeight(start);
  }

  long endHeight(ChainSource source, long start) {
    if (to == null) {
      return Long.MAX_VALUE;
    }
    long end =
        to instanceof Moment.Time time
            ? firstHeightAfter(source, time.value(), "--to") - 1
            : ((Moment.Height) to).value();
    if (end < start) {
      throw new Failure(
          "--to %s lies before the start height %d".formatted(to, start), "Pass a later --to");
    }
    return end;
  }

  private static long firstHeightAfter(ChainSource source, Instant time, String option) {
    long oldest = source.oldestHeight();
    long low = oldest;
    long high = source.head().height();
    if (!isAfter(source, high, time)) {
      throw new Failure(
          "The time given to %s lies past the node's newest block, %d".formatted(option, high),
          "Pass an earlier time or a height");
    }
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (isAfter(source, middle, time)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    if (low == oldest && oldest > source.firstHeight()) {
      throw new Failure(
          "The time given to %s lies before the node's oldest block, %d".formatted(option, oldest),
          "Pass a later time or a height");
    }
    return low;
  }

  private static boolean isAfter(ChainSource source, long height, Instant time) {
    ChainSource.Header header = source.header(height);
    if (header == null) {
      throw new Failure(
          "The node lacks block %d, which is needed to find a date".formatted(height),
          "Pass a height instead");
    }
    return header.time().isAfter(time);
  }
}
