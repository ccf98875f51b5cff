package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Iterables;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tokens' rows of current state, which nearly every answer needs, kept for each position. */
final class TokenRows {
  // Without the views, which take longer to plan than these take to run.
  private static final String CURRENT =
      """
      SELECT * FROM _tokens FINAL
      WHERE token IN %s AND since <= {position:UInt64} AND until > {position:UInt64}
      """
          .formatted(Database.KEYS);

  private static final String TOTALS =
      """
      SELECT * FROM _token_history
      WHERE token = {token:String} AND height <= {height:UInt64} AND sequence <= {position:UInt64}
          AND sequence NOT IN (SELECT sequence FROM _reverts WHERE reverted_by <= {position:UInt64})
      ORDER BY token DESC, height DESC, sequence DESC LIMIT 1
      """;

  private record Key(long epoch, long position, String token) {}

  private record Past(Key key, long height) {}

  private final Database database;
  private final Cache<Key, Row> rows =
      Caffeine.newBuilder().maximumSize(10_000).expireAfterWrite(Duration.ofSeconds(30)).build();

  private final Cache<Past, Row> totals =
      Caffeine.newBuilder().maximumSize(1_000).expireAfterWrite(Duration.ofSeconds(30)).build();

  TokenRows(Database database) {
    this.database = database;
  }

  /** By id. A token that is not indexed is left out. */
  Map<String, Row> at(Commit commit, Collection<String> ids) {
    Map<String, Row> found = new HashMap<>();
    Set<String> missing = new HashSet<>();
    for (String id : ids) {
      Row row = rows.getIfPresent(new Key(commit.epoch(), commit.position(), id));
      if (row == null) {
        missing.add(id);
      } else {
        found.put(id, row);
      }
    }
    for (Row row :
        database.lookUp("token", missing, CURRENT, Map.of("position", commit.position()))) {
      rows.put(new Key(commit.epoch(), commit.position(), row.text("token")), row);
      found.put(row.text("token"), row);
    }
    return found;
  }

  /** The frame that last changed an indexed token or any of its balances. */
  long lastChange(Commit commit, String id) {
    return requireNonNull(at(commit, List.of(id)).get(id)).number("since");
  }

  /** Its last row of history up to a height. Null before its first. */
  @Nullable Row totalsAt(Commit commit, String id, long height) {
    Past past = new Past(new Key(commit.epoch(), commit.position(), id), height);
    Row row = totals.getIfPresent(past);
    if (row == null) {
      Map<String, Object> values =
          Map.of("position", commit.position(), "token", id, "height", height);
      row = Iterables.getOnlyElement(database.rows(TOTALS, values), null);
    }
    if (row != null) {
      totals.put(past, row);
    }
    return row;
  }
}
