package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Doubles;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Finds a place in a long list by counting the items between marks, which is far cheaper than
 * reading them. Stored rows can outnumber items by any factor, and the other way round.
 */
final class Tally {
  /** A stretch with no more items and stored rows than these is read rather than split. */
  private static final long FEW_ITEMS = 20_000;

  private static final long FEW_ROWS = 300_000;
  private static final long FIRST_STEP_ROWS = 25_000;

  /** A step that goes too far is counted again in halves, so the steps stop growing. */
  private static final long MAX_STEP_ROWS = 1_600_000;

  interface Counter {
    long between(int fromMark, int toMark);
  }

  /**
   * The marks around an item.
   *
   * @param before how many items lie before the first of them
   */
  record Stretch(int from, int to, long before) {}

  private final List<Long> rowsBefore;
  private final Counter counter;
  private final NavigableMap<Integer, Long> itemsBefore = new TreeMap<>();

  /**
   * @param rowsBefore about how many stored rows lie before each mark. The last mark is the end
   * @param first the mark from which items count
   */
  Tally(List<Long> rowsBefore, int first, Counter counter) {
    this.rowsBefore = rowsBefore;
    this.counter = counter;
    itemsBefore.put(first, 0L);
  }

  /** A short stretch with the item of this index, or the last one if there are too few items. */
  Stretch around(long index) {
    int end = rowsBefore.size() - 1;
    for (long step = FIRST_STEP_ROWS; ; step = Math.min(step * 4, MAX_STEP_ROWS)) {
      Map.Entry<Integer, Long> low = itemsBefore.firstEntry();
      for (var each : itemsBefore.headMap(end, false).entrySet()) {
        low = each.getValue() <= index ? each : low;
      }
      int from = requireNonNull(low).getKey();
      long before = low.getValue();
      Map.Entry<Integer, Long> high = itemsBefore.higherEntry(from);
      int to = high == null ? end : high.getKey();
      long items = high == null ? rows(from, to) : high.getValue() - before;
      if (to - from <= 1 || (items <= FEW_ITEMS && rows(from, to) <= FEW_ROWS)) {
        return new Stretch(from, to, before);
      }
      long ahead =
          high == null
              ? Math.max(step, index - before)
              : within(rows(from, to), items, index - before);
      int next = from + 1;
      while (next + 1 < to && rows(from, next + 1) <= ahead) {
        next++;
      }
      itemsBefore.put(next, before + counter.between(from, next));
    }
  }

  /**
   * How many of a stretch's rows to count next: up to just beside the item, were the items spread
   * evenly. Since they may not be, an eighth of the rows at least is ruled out.
   */
  private static long within(long rows, long items, long offset) {
    long margin = Math.min(FEW_ITEMS, items) / 3;
    double share =
        (double) (offset < items / 2 ? offset + margin : offset - margin) / Math.max(1, items);
    return (long) (rows * Doubles.constrainToRange(share, 0.125, 0.875));
  }

  private long rows(int from, int to) {
    return rowsBefore.get(to) - rowsBefore.get(from);
  }
}
