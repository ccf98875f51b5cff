package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a rollup's blocks stand on Celestia. That is stored outside the commits. */
public final class Availability {
  private static final String BETWEEN =
      """
      SELECT * FROM _availability FINAL WHERE height BETWEEN {first:UInt64} AND {last:UInt64}
      ORDER BY height DESC LIMIT {limit:UInt32}
      """;
  private static final String NEWEST = "SELECT max(height) AS height FROM _availability";

  /**
   * Where one block stands.
   *
   * @param state included, pending, or unknown for an older block that the ev-node has not placed
   */
  public record Standing(String state, @Nullable Long headerHeight, @Nullable Long dataHeight) {}

  /** A block, and the Celestia blocks that have its header and its data. */
  public record Included(long height, long headerHeight, long dataHeight) {}

  /** The counts are of indexed blocks. */
  record AvailabilitySummary(
      @Nullable Included newest, long included, long pending, long unknown) {}

  private Availability() {}

  public static Route route() {
    return Route.of(Feature.EXPLORER, "/availability", "How far a rollup's blocks are on Celestia")
        .one(AvailabilitySummary.class, (reading, request) -> reading.answer(summary(reading)));
  }

  /** The newest of those in a range, and the newest first. */
  public static List<Included> between(Reading reading, long first, long last, int limit) {
    return reading.rows(BETWEEN, Map.of("first", first, "last", last, "limit", limit)).stream()
        .map(
            row ->
                new Included(
                    row.number("height"), row.number("header_height"), row.number("data_height")))
        .toList();
  }

  /** 0 while none is included. */
  public static long newestHeight(Reading reading) {
    return Math.min(
        requireNonNull(reading.row(NEWEST, Map.of())).number("height"), reading.indexedHeight());
  }

  /** The blocks must be neighbours. They stay as they are on a network that tracks nothing. */
  static List<Blocks.BlockInfo> addTo(Reading reading, List<Blocks.BlockInfo> blocks) {
    if (!reading.network().hasAvailability() || blocks.isEmpty()) {
      return blocks;
    }
    long newest = newestHeight(reading);
    LongSummaryStatistics heights =
        blocks.stream().mapToLong(Blocks.BlockInfo::height).summaryStatistics();
    Map<Long, Included> known =
        Maps.uniqueIndex(
            between(reading, heights.getMin(), heights.getMax(), blocks.size()), Included::height);
    // Block 0 is nowhere but in the genesis file.
    return blocks.stream()
        .map(
            block ->
                block.height() == 0
                    ? block
                    : block.with(standing(known.get(block.height()), block.height() > newest)))
        .toList();
  }

  private static Standing standing(@Nullable Included included, boolean isNewer) {
    return included == null
        ? new Standing(isNewer ? "pending" : "unknown", null, null)
        : new Standing("included", included.headerHeight(), included.dataHeight());
  }

  private static AvailabilitySummary summary(Reading reading) {
    if (!reading.network().hasAvailability()) {
      throw Problem.unanswerable("Data availability is not tracked. That takes --evnode.");
    }
    long newest = newestHeight(reading);
    long before = Math.max(requireNonNull(reading.commit().startHeight()) - 1, 0);
    long last = Math.max(newest, before);
    long included =
        requireNonNull(
                reading.row(
                    "SELECT count() AS blocks FROM _availability FINAL WHERE height <= {last:UInt64}",
                    Map.of("last", last)))
            .number("blocks");
    return new AvailabilitySummary(
        Iterables.getFirst(between(reading, newest, newest, 1), null),
        included,
        reading.indexedHeight() - last,
        last - before - included);
  }
}
