package io.chaintally.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.schemas.Lookup;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds rows of history through the look-up index. The index names the nearest blocks that have
 * enough of them, and only those blocks are read. Conditions name values that {@link #bind} gives.
 */
public final class Finder {
  private static final int MAX_ENTRIES = 10_000;

  /** How much further each round looks, after one that found too little. */
  private static final int GROWTH = 4;

  /** ClickHouse takes a parameter of up to 128 KiB. */
  private static final int MAX_PARAMETER_LENGTH = 60_000;

  /**
   * What is selected.
   *
   * @param order a number and a text, named ordinal and label, that order one block's rows
   * @param byToken whether the table is sorted by token first
   */
  public record Source(String table, String columns, String order, boolean byToken) {
    public static final String BY_POSITION = "position AS ordinal, '' AS label";
  }

  /** A row's place in the list. */
  private record Place(long height, long ordinal, String label) {
    static List<String> keyOf(Row row) {
      return List.of(
          Long.toString(row.number("height")),
          Long.toString(row.number("ordinal")),
          row.text("label"));
    }

    static Place parse(List<String> key) {
      Long height = key.size() == 3 ? Longs.tryParse(key.get(0)) : null;
      Long ordinal = key.size() == 3 ? Longs.tryParse(key.get(1)) : null;
      if (height == null || ordinal == null || height < 0 || ordinal < 0) {
        throw Cursor.invalid();
      }
      return new Place(height, ordinal, key.get(2));
    }
  }

  /**
   * A block in the index.
   *
   * @param rows how many it counts there
   * @param details those of its entries
   * @param isWhole false if more of its entries may follow
   */
  private record Candidate(long height, long rows, Set<String> details, boolean isWhole) {}

  private final Source source;
  private final Map<String, Object> values = new HashMap<>();
  private String entries = "key = {key:UInt64} AND rest = {rest:Int32}";
  private String condition = "true";
  private boolean countsAreExact = true;

  private String count = "count";

  public Finder(Source source, Lookup kind, String subject) {
    this.source = source;
    Lookup.Key key = kind.key(subject);
    values.put("key", key.prefix());
    values.put("rest", key.rest());
  }

  @CanIgnoreReturnValue
  public Finder bind(String name, Object value) {
    values.put(name, value);
    return this;
  }

  /** Takes only some of the subject's entries in the index. */
  @CanIgnoreReturnValue
  public Finder entries(String sql) {
    entries += " AND (" + sql + ")";
    return this;
  }

  /** What makes a row one of those that the entries count. */
  @CanIgnoreReturnValue
  public Finder where(String sql) {
    condition += " AND (" + sql + ")";
    return this;
  }

  /** A condition that the index knows nothing of, so its counts are only estimates. */
  @CanIgnoreReturnValue
  public Finder sift(String sql) {
    countsAreExact = false;
    return where(sql);
  }

  /** For rows that another column of the index counts. */
  @CanIgnoreReturnValue
  public Finder countedIn(String column) {
    count = column;
    return this;
  }

  /** For rows that sum up a block, whatever number of transfers its entry counts. */
  @CanIgnoreReturnValue
  public Finder oneRowForEachEntry() {
    count = "1";
    return this;
  }

  public List<Row> find(Reading reading, Slice slice) {
    return find(reading, slice, null);
  }

  public @Nullable Row newest(Reading reading) {
    return Iterables.getFirst(find(reading, Slice.newest(1)), null);
  }

  /** The page of the slice that the request's cursor names. */
  public Window<Row> page(Reading reading, Parameters request, Slice slice) {
    Cursor cursor = request.cursor();
    boolean descending = slice.descending() != (cursor != null && cursor.backwards());
    Slice andOneMore = new Slice(slice.first(), slice.last(), descending, slice.limit() + 1, 0);
    Place after = cursor == null ? null : Place.parse(cursor.key());
    return Window.of(request, find(reading, andOneMore, after), Place::keyOf);
  }

  private List<Row> find(Reading reading, Slice slice, @Nullable Place after) {
    reading.indexedHeight();
    List<Row> found = new ArrayList<>();
    Slice left = after == null ? slice : slice.from(after.height());
    long skip = slice.offset();
    List<Candidate> blocks = List.of();
    for (long least = 1;
        found.size() < slice.limit() && left.first() <= left.last();
        least = Math.min(least * GROWTH, MAX_ENTRIES)) {
      long missing = (long) slice.limit() - found.size();
      if (blocks.isEmpty()) {
        blocks =
            candidates(reading, left, (skip + missing) * least * (countsAreExact ? 1 : GROWTH));
      }
      if (blocks.isEmpty()) {
        break;
      }
      int near = 0;
      while (countsAreExact && near < blocks.size() - 1 && blocks.get(near).rows() <= skip) {
        skip -= blocks.get(near++).rows();
      }
      int far = near - 1;
      for (long rows = 0; far < blocks.size() - 1 && rows < (skip + missing) * least; ) {
        Candidate block = blocks.get(++far);
        // The cursor may lie at the very end of its block.
        rows += after != null && block.height() == after.height() ? 0 : block.rows();
      }
      List<Row> rows =
          read(reading, blocks.subList(near, far + 1), slice.descending(), after, skip + missing);
      int skipped = (int) Math.min(skip, rows.size());
      found.addAll(rows.subList(skipped, rows.size()));
      skip -= skipped;
      // The last candidate is whole only if the index has no more.
      if (far == blocks.size() - 1 && blocks.get(far).isWhole()) {
        break;
      }
      left = left.beyond(blocks.get(far).height());
      blocks = blocks.subList(far + 1, blocks.size());
    }
    return found;
  }

  private List<Candidate> candidates(Reading reading, Slice slice, long wantedRows) {
    long limit = Math.min(wantedRows + 1, MAX_ENTRIES);
    List<Row> rows =
        reading.rows(
            "SELECT height, sequence, detail, %4$s AS rows FROM %1$s ORDER BY key %2$s, height %2$s LIMIT %3$d"
                .formatted(entriesInSlice(), direction(slice), limit, count),
            valuesFor(slice));
    List<Candidate> blocks = new ArrayList<>();
    Multimaps.index(rows, row -> row.number("height"))
        .asMap()
        .forEach(
            (height, entries) -> {
              Set<List<Object>> seen = new HashSet<>();
              Set<String> details = new HashSet<>();
              long counted = 0;
              for (Row entry : entries) {
                details.add(entry.text("detail"));
                if (seen.add(List.of(entry.number("sequence"), entry.text("detail")))) {
                  counted += Math.max(1, entry.number("rows"));
                }
              }
              boolean isWhole =
                  rows.size() < limit || height != rows.get(rows.size() - 1).number("height");
              blocks.add(new Candidate(height, counted, details, isWhole));
            });
    return blocks;
  }

  private List<Row> read(
      Reading reading,
      List<Candidate> blocks,
      boolean descending,
      @Nullable Place after,
      long limit) {
    List<Long> heights = Lists.transform(blocks, Candidate::height);
    Slice slice = new Slice(Collections.min(heights), Collections.max(heights), descending, 0, 0);
    Map<String, Object> bound = valuesFor(slice);
    bound.put("heights", heights.toString().replace(" ", ""));
    String beyond = "true";
    if (after != null) {
      beyond =
          "(height, ordinal, label) %s ({afterHeight:UInt64}, {afterOrdinal:UInt64}, unhex({afterLabel:String}))"
              .formatted(slice.descending() ? "<" : ">");
      bound.put("afterHeight", after.height());
      bound.put("afterOrdinal", after.ordinal());
      bound.put("afterLabel", HexFormat.of().formatHex(after.label().getBytes(UTF_8)));
    }
    String indexed =
        source.byToken() ? ofTokens(blocks, bound) : "height IN {heights:Array(UInt64)}";
    // A batch that was sent twice has its rows twice. FINAL would drop them at a fifth more time.
    return reading.rows(
        """
        SELECT %1$s, %2$s FROM %3$s
        WHERE height BETWEEN {first:UInt64} AND {last:UInt64} AND %4$s AND %5$s AND %6$s
            AND sequence <= {position:UInt64}
            AND sequence NOT IN (SELECT sequence FROM _reverts WHERE reverted_by <= {position:UInt64})
        ORDER BY height %7$s, ordinal %7$s, label %7$s LIMIT 1 BY height, ordinal, label LIMIT %8$d
        SETTINGS optimize_read_in_order = 0
        """
            .formatted(
                source.columns(),
                source.order(),
                source.table(),
                indexed,
                condition,
                beyond,
                direction(slice),
                limit),
        bound);
  }

  /** The condition for the blocks' tokens. The index is read again only if they cannot be named. */
  private String ofTokens(List<Candidate> blocks, Map<String, Object> bound) {
    String pairs =
        blocks.stream()
            .flatMap(block -> block.details().stream().map(token -> block.height() + "," + token))
            .collect(joining(" "));
    if (pairs.length() > MAX_PARAMETER_LENGTH || !blocks.get(blocks.size() - 1).isWhole()) {
      return "(token, height) IN (SELECT detail, height FROM %s)".formatted(entriesInSlice());
    }
    bound.put("keys", pairs);
    return "(token, height) IN (SELECT substring(arrayJoin(%s) AS pair, position(pair, ',') + 1), toUInt64(substringIndex(pair, ',', 1)))"
        .formatted(Database.KEYS);
  }

  private String entriesInSlice() {
    return "_lookups_at(position = {position:UInt64}) WHERE height BETWEEN {first:UInt64} AND {last:UInt64} AND "
        + entries;
  }

  private Map<String, Object> valuesFor(Slice slice) {
    Map<String, Object> bound = new HashMap<>(values);
    bound.put("first", slice.first());
    bound.put("last", slice.last());
    return bound;
  }

  private static String direction(Slice slice) {
    return slice.descending() ? "DESC" : "ASC";
  }
}
