package io.chaintally.api.etherscan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Slice;
import java.util.List;
import java.util.function.Function;

/**
 * A page of what happened in a range of blocks.
 *
 * @param first an indexed block, or one past {@code last} if none of the range is
 * @param lacksEarlier whether the request reaches back before the start of the index
 */
record History(long first, long last, boolean ascending, Paging paging, boolean lacksEarlier) {
  /** Newer filters of Etherscan's. Passing over one would give rows that were not asked for. */
  private static final List<String> UNSUPPORTED = List.of("from", "to", "fromto_opr");

  /**
   * @param start the name of the parameter for the first block
   * @param beganInIndex whether nothing of this kind can have happened before the start
   */
  static History of(
      Inquiry asked, String start, String end, int largestPage, boolean beganInIndex) {
    Arguments arguments = asked.arguments();
    for (String name : UNSUPPORTED) {
      if (arguments.has(name)) {
        throw Problem.badParameter(name, "this filter is not supported. Use address");
      }
    }
    Reading reading = asked.reading();
    long indexed = reading.indexedHeight();
    long oldest = beganInIndex ? 0 : requireNonNull(reading.commit().startHeight());
    long head = requireNonNullElse(reading.commit().headHeight(), indexed);
    long first = requireNonNullElse(arguments.optional(start, asked::height), 0L);
    long last = requireNonNullElse(arguments.optional(end, asked::height), Long.MAX_VALUE);
    if (first > last && last != indexed) {
      throw Problem.badParameter(start, "it lies after " + end);
    }
    // Block 0 and a block that nobody has mined stand for the ends. Any other is meant.
    if ((first > 0 && first < oldest) || (first > indexed + 1 && first <= head)) {
      throw Problem.unanswerable(reading.notIndexed(first));
    }
    if (last < oldest || (last > indexed && last <= head)) {
      throw Problem.unanswerable(reading.notIndexed(last));
    }
    return new History(
        Longs.constrainToRange(first, oldest, indexed + 1),
        Math.min(last, indexed),
        arguments.choice("sort", "asc", "desc").equals("asc"),
        Paging.of(arguments, largestPage),
        // Block 0 has no transactions.
        Math.max(first, 1) < oldest);
  }

  /**
   * @param ifEmpty the message that clients know an empty list by
   */
  Answer answer(String ifEmpty, Function<Slice, List<Fields>> finder) {
    if (!paging.isInWindow()) {
      return new Answer.Plain(
          "0",
          "Result window is too large, PageNo x Offset size must be less than or equal to "
              + Paging.WINDOW,
          null);
    }
    Slice slice = new Slice(first, last, !ascending, paging.size(), paging.skipped());
    List<Fields> rows = first > last ? List.of() : finder.apply(slice);
    // Etherscan, too, puts its warnings after "OK-".
    String warning = lacksEarlier ? "-Blocks before %d are not indexed".formatted(first) : "";
    return rows.isEmpty()
        ? new Answer.Plain("0", ifEmpty + warning, rows)
        : new Answer.Plain("1", "OK" + warning, rows);
  }
}
