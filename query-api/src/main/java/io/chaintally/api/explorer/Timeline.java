package io.chaintally.api.explorer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.chaintally.api.Blocks;
import io.chaintally.api.Envelope;
import io.chaintally.api.Parameters;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import io.chaintally.chains.Moment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A chart's intervals, oldest first and without gaps.
 *
 * @param before the last block before them, or -1 if there is none
 */
record Timeline(Interval interval, long before, List<Step> steps) {
  static final int DEFAULT_POINTS = 100;
  static final int MAX_POINTS = 1000;

  /** Each divides the next, and none spans two UTC days. */
  enum Interval {
    MINUTE(60),
    HOUR(3_600),
    DAY(86_400);

    private final long seconds;

    Interval(long seconds) {
      this.seconds = seconds;
    }

    static Interval parse(String text) {
      return Stream.of(values())
          .filter(interval -> interval.toString().equalsIgnoreCase(text.strip()))
          .findAny()
          .orElseThrow(() -> new IllegalArgumentException("expected minute, hour or day"));
    }

    long numberOf(long epochSeconds) {
      return Math.floorDiv(epochSeconds, seconds);
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * One interval.
   *
   * @param height the last block by its end
   * @param sums of its blocks, or null if it has none
   */
  record Step(Instant time, long height, @Nullable Row sums) {}

  /** A genesis block's time is often 0, or long before the next block's. */
  private static final String ENDS =
      """
      SELECT toInt64(min(time)) AS earliest, toInt64(max(time)) AS last_time,
          ifNull(toInt64(minOrNullIf(time, height = 1)), earliest) AS first_time
      FROM _blocks_at(position = {position:UInt64})
      WHERE height IN ({start:UInt64}, 1, {last:UInt64}) AND height <= {last:UInt64}
      """;

  private static final String STEPS =
      """
      SELECT intDiv(toInt64(time), {seconds:Int64}) AS number, min(height) AS first_height,
          max(height) AS last_height, count() AS blocks %s
      FROM _blocks_at(position = {position:UInt64})
      WHERE time >= toDateTime64({from:Int64}, 0, 'UTC') AND height <= {last:UInt64}
      GROUP BY number ORDER BY number
      """;

  /**
   * The intervals that a request asks for.
   *
   * @param sums further aggregates of each one's blocks, each after a comma
   */
  static Timeline asked(Reading reading, Parameters request, String sums) {
    Interval chosen = request.parsed("interval", Interval::parse);
    long points = request.number("points", 1, MAX_POINTS, DEFAULT_POINTS);
    long last = keptAtOrBefore(reading, reading.heightOf(request.parsed("last", Moment::parse)));
    long start = requireNonNull(reading.commit().startHeight());
    Row ends = requireNonNull(reading.row(ENDS, Map.of("start", start, "last", last)));
    Interval interval =
        chosen != null
            ? chosen
            : shortest(ends.number("first_time"), ends.number("last_time"), points);
    long end = interval.numberOf(ends.number("last_time"));
    long begin = Math.max(end - points + 1, interval.numberOf(ends.number("earliest")));
    List<Row> rows =
        reading.rows(
            STEPS.formatted(sums),
            Map.of("seconds", interval.seconds, "from", begin * interval.seconds, "last", last));

    Map<Long, Row> byNumber = Maps.uniqueIndex(rows, row -> row.number("number"));
    long firstHeight = rows.get(0).number("first_height");
    long before = firstHeight == start ? -1 : keptAtOrBefore(reading, firstHeight - 1);
    List<Step> steps = new ArrayList<>();
    long height = before;
    for (long number = begin; number <= end; number++) {
      Row row = byNumber.get(number);
      height = row == null ? height : row.number("last_height");
      steps.add(new Step(Instant.ofEpochSecond(number * interval.seconds), height, row));
    }
    return new Timeline(interval, before, steps);
  }

  /**
   * For each step, the last row by its end of a view that is sorted by height within a subject.
   *
   * @param source the view, and a WHERE clause for the subject
   * @return one more than there are steps: first the row before them. Empty until there is a row
   */
  List<Optional<Row>> lastRows(
      Reading reading, String source, String columns, Map<String, Object> subject) {
    Map<String, Object> values = new HashMap<>(subject);
    values.put("before", before);
    values.put("last", steps.get(steps.size() - 1).height());
    values.put("starts", heights().map(height -> height + 1).distinct().toList().toString());
    String sql =
        """
        (SELECT height, %2$s FROM %1$s AND height <= {before:Int64}
         ORDER BY height DESC, sequence DESC LIMIT 1)
        UNION ALL
        (SELECT height, %2$s FROM %1$s AND height > {before:Int64} AND height <= {last:Int64}
         ORDER BY sequence DESC LIMIT 1 BY roundDown(height, {starts:Array(UInt64)}))
        """
            .formatted(source, columns);
    NavigableMap<Long, Row> byHeight = new TreeMap<>();
    reading.rows(sql, values).forEach(row -> byHeight.put(row.number("height"), row));
    return heights()
        .map(height -> Optional.ofNullable(byHeight.floorEntry(height)).map(Map.Entry::getValue))
        .toList();
  }

  Envelope answer(Reading reading, List<?> points) {
    return reading.answer(points).with("interval", interval.toString());
  }

  private Stream<Long> heights() {
    return Stream.concat(Stream.of(before), steps.stream().map(Step::height));
  }

  private static Interval shortest(long firstTime, long lastTime, long points) {
    return Stream.of(Interval.values())
        .filter(each -> each.numberOf(lastTime) - each.numberOf(firstTime) < points)
        .findFirst()
        .orElse(Interval.DAY);
  }

  /** The token scopes skip blocks. */
  private static long keptAtOrBefore(Reading reading, long height) {
    return reading.network().scope().isFull() ? height : Blocks.lastUpTo(reading, height).height();
  }
}
