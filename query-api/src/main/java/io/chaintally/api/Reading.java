package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import io.chaintally.chains.Moment;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One answer's view of a network: the state at one commit. */
public record Reading(Network network, Database database, Commit commit) {

  public long indexedHeight() {
    if (commit.indexedHeight() == null) {
      throw Problem.unavailable("No block is indexed yet. Try again shortly.");
    }
    return commit.indexedHeight();
  }

  /** Runs a query with {@code position} bound, unless the parameters give another. */
  public List<Row> rows(String sql, Map<String, Object> parameters) {
    Map<String, Object> all = new HashMap<>(parameters);
    all.putIfAbsent("position", commit.position());
    return database.rows(sql, all);
  }

  public @Nullable Row row(String sql, Map<String, Object> parameters) {
    return Iterables.getFirst(rows(sql, parameters), null);
  }

  public Envelope answer(Object data) {
    return new Envelope(data, commit.indexedHeight());
  }

  /** The indexed block that a moment names: for a time, the last stored one at or before it. */
  public long heightOf(@Nullable Moment moment) {
    long indexed = indexedHeight();
    if (moment == null) {
      return indexed;
    }
    if (moment instanceof Moment.Time time) {
      return heightAt(time.value());
    }
    long height = ((Moment.Height) moment).value();
    if (!covers(height)) {
      throw Problem.unanswerable(notIndexed(height));
    }
    return height;
  }

  public boolean covers(long height) {
    return height <= indexedHeight() && height >= requireNonNull(commit.startHeight());
  }

  public String notIndexed(long height) {
    return "Block %d is not indexed. Ask for a height from %d to %d."
        .formatted(height, commit.startHeight(), indexedHeight());
  }

  private long heightAt(Instant time) {
    Row row =
        row(
            """
            SELECT height, time FROM _blocks
            WHERE time <= toDateTime64({seconds:Int64}, 0, 'UTC') AND sequence <= {position:UInt64}
                AND sequence NOT IN (SELECT sequence FROM _reverts WHERE reverted_by <= {position:UInt64})
            ORDER BY height DESC LIMIT 1
            """,
            Map.of("seconds", Longs.constrainToRange(time.getEpochSecond(), -1, 1L << 32)));
    if (row == null) {
      throw Problem.unanswerable(
          "%s lies before the first indexed block. Ask for a later time.".formatted(time));
    }
    if (row.number("height") == indexedHeight() && time.isAfter(row.time("time"))) {
      throw Problem.unanswerable(
          "%s lies past the last indexed block, of %s. Ask for an earlier time, or leave it out."
              .formatted(time, row.time("time")));
    }
    return row.number("height");
  }
}
