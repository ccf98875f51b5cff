package io.chaintally.api.live;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.chaintally.api.Database;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one step for all the listeners that stand at one position. */
final class StepReader {
  static final int MAX_CHANGES = 50_000;

  private static final int MAX_BLOCKS = 100;

  /** A step of several blocks has no more, since a slow listener has it read repeatedly. */
  private static final int USUAL_CHANGES = 5_000;

  /** With more, all changes are read: ClickHouse limits the size of a parameter. */
  private static final int MAX_KEYS = 1_000;

  private static final String FINAL_HEIGHT =
      """
      SELECT greatest(final_height, 0) AS height FROM _commits
      WHERE sequence <= {from:UInt64} ORDER BY sequence DESC LIMIT 1
      """;

  /** Of the blocks that the listeners know, those that have gone, and the newest that stays. */
  private static final String KNOWN =
      """
      SELECT height, hash, sequence, sequence IN (
          SELECT sequence FROM _blocks_at(position = {to:UInt64}) WHERE height >= {low:UInt64}) AS stays
      FROM _blocks_at(position = {from:UInt64}) WHERE height >= {low:UInt64}
      ORDER BY height DESC LIMIT 1 BY if(stays, -1, toInt64(height))
      """;

  private static final String ADDED =
      """
      SELECT * FROM _blocks_at(position = {to:UInt64})
      WHERE height >= {low:UInt64} AND sequence > {from:UInt64} ORDER BY height LIMIT %d
      """
          .formatted(MAX_BLOCKS + 1);

  /** Rows that replace each other are the same, so FINAL need not look beyond the heights. */
  private static final String CHANGES =
      """
      SELECT * FROM _changes_at(position = {at:UInt64})
      WHERE height BETWEEN {low:UInt64} AND {high:UInt64} AND sequence > {after:UInt64} AND (%s)
      ORDER BY sequence, token, address LIMIT {limit:UInt32}
      SETTINGS use_skip_indexes_if_final_exact_mode = 0
      """;

  private record Framed(long sequence, Event event) {}

  private final Database database;
  private final long epoch;
  private final long from;
  private final Set<String> tokens = new HashSet<>();
  private final Set<String> addresses = new HashSet<>();

  StepReader(Reading reading, long from, Collection<Filter> filters) {
    database = reading.database();
    epoch = reading.commit().epoch();
    this.from = from;
    for (Filter filter : filters) {
      addresses.addAll(filter.addresses());
      tokens.addAll(filter.addresses().isEmpty() ? filter.tokens() : Set.of());
    }
  }

  /**
   * Null if there are too many events for one step.
   *
   * @param mayStopShort whether the step may end at a block before the target
   */
  @Nullable Step read(long target, boolean mayStopShort) {
    Row settled = Iterables.getFirst(database.rows(FINAL_HEIGHT, Map.of("from", from)), null);
    long low = settled == null ? 0 : settled.number("height");
    Map<String, Object> range = Map.of("from", from, "to", target, "low", low);
    List<Row> removed = new ArrayList<>();
    for (Row known : database.rows(KNOWN, range)) {
      if (known.number("stays") == 1) {
        // An audit can still add changes to this block.
        low = known.number("height");
      } else {
        removed.add(known);
      }
    }
    List<Event> undone = undo(removed, low);
    List<Row> added = database.rows(ADDED, range);
    if (undone == null || (added.size() > MAX_BLOCKS && !mayStopShort)) {
      return null;
    }
    long to = added.size() > MAX_BLOCKS ? added.get(MAX_BLOCKS - 1).number("sequence") : target;
    long high = added.isEmpty() ? low : last(added).number("height");
    List<Framed> changes;
    if (mayStopShort && added.size() > 1) {
      changes = changes(to, from, low, high, USUAL_CHANGES, false);
      if (changes.size() > USUAL_CHANGES) {
        return read(lastBlockBefore(last(changes).sequence(), added), false);
      }
    } else {
      changes = changes(to, from, low, high, MAX_CHANGES, false);
    }
    return changes.size() > MAX_CHANGES ? null : assemble(to, undone, changes, added);
  }

  /** A block comes after its changes, so that it tells when they are complete. */
  private Step assemble(long to, List<Event> undone, List<Framed> changes, List<Row> added) {
    List<Framed> applied = new ArrayList<>(changes);
    added.forEach(row -> applied.add(new Framed(row.number("sequence"), Event.block(row))));
    List<Event> events = new ArrayList<>(undone);
    applied.stream()
        .filter(each -> each.sequence() <= to)
        .sorted(Comparator.comparingLong(Framed::sequence))
        .forEach(each -> events.add(each.event()));
    return new Step(epoch, from, to, events);
  }

  private @Nullable List<Event> undo(List<Row> removed, long low) {
    if (removed.isEmpty()) {
      return List.of();
    }
    // Whatever came after the oldest of them has gone with it.
    long after = last(removed).number("sequence") - 1;
    List<Framed> changes =
        changes(from, after, low, removed.get(0).number("height"), MAX_CHANGES, true);
    List<Event> events = new ArrayList<>(Lists.transform(Lists.reverse(changes), Framed::event));
    events.add(
        Event.reorg(
            removed.stream()
                .map(row -> new Event.RemovedBlock(row.number("height"), row.text("hash")))
                .toList()));
    return changes.size() > MAX_CHANGES ? null : events;
  }

  private static <T> T last(List<T> items) {
    return items.get(items.size() - 1);
  }

  /** Or else the first. */
  private static long lastBlockBefore(long sequence, List<Row> blocks) {
    return blocks.stream()
        .mapToLong(block -> block.number("sequence"))
        .filter(each -> each < sequence)
        .max()
        .orElse(blocks.get(0).number("sequence"));
  }

  /** One more than the limit, if there are that many. */
  private List<Framed> changes(
      long at, long after, long low, long high, int limit, boolean retracted) {
    List<Framed> changes = new ArrayList<>();
    if (tokens.isEmpty() && addresses.isEmpty()) {
      return changes;
    }
    Map<String, Object> values =
        new HashMap<>(
            Map.of("at", at, "after", after, "low", low, "high", high, "limit", limit + 1));
    String wanted = "true";
    if (tokens.size() + addresses.size() <= MAX_KEYS) {
      wanted = among("token", tokens, values) + " OR " + among("address", addresses, values);
    }
    database.forEachRow(
        CHANGES.formatted(wanted),
        values,
        row -> changes.add(new Framed(row.number("sequence"), Event.change(row, retracted))));
    return changes;
  }

  private static String among(String column, Set<String> keys, Map<String, Object> values) {
    if (keys.isEmpty()) {
      return "false";
    }
    values.put(column, String.join(" ", keys));
    return "%1$s IN splitByChar(' ', {%1$s:String})".formatted(column);
  }
}
