package io.chaintally.api;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Tokens' rows of current state, which nearly every answer needs, kept for each position. */
final class TokenRows {
  private static final String SQL =
      "SELECT * FROM _tokens_at(position = {position:UInt64}) WHERE token IN " + Database.KEYS;

  private record Key(long epoch, long position, String token) {}

  private final Database database;
  private final Cache<Key, Row> rows =
      Caffeine.newBuilder().maximumSize(10_000).expireAfterWrite(Duration.ofSeconds(30)).build();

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
    for (Row row : database.lookUp("token", missing, SQL, Map.of("position", commit.position()))) {
      rows.put(new Key(commit.epoch(), commit.position(), row.text("token")), row);
      found.put(row.text("token"), row);
    }
    return found;
  }
}
