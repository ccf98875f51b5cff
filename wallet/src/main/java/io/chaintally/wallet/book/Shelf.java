package io.chaintally.wallet.book;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One network's cache. All of it can be fetched again. */
public final class Shelf {
  /** A kind of entry. The fields of its type are part of the book's format. */
  public record Kind<T>(String name, Class<T> type) {}

  private final Database database;
  private final String network;

  Shelf(Database database, String network) {
    this.database = database;
    this.network = network;
  }

  public <T> Optional<T> get(Kind<T> kind, String subject) {
    return Stored.value(
        database.query(
            "SELECT value FROM cache WHERE network = ? AND kind = ? AND subject = ?",
            network,
            kind.name(),
            subject),
        kind.type());
  }

  public List<String> subjects(Kind<?> kind) {
    return Lists.transform(
        database.query(
            "SELECT subject FROM cache WHERE network = ? AND kind = ?", network, kind.name()),
        row -> row.get(0));
  }

  public <T> void put(Kind<T> kind, Map<String, T> entries) {
    if (!entries.isEmpty()) {
      database.update(
          "INSERT OR REPLACE INTO cache VALUES (?, ?, ?, ?)",
          entries.entrySet().stream()
              .map(one -> List.of(network, kind.name(), one.getKey(), Stored.text(one.getValue())))
              .toList());
    }
  }

  public void clear() {
    database.update("DELETE FROM cache WHERE network = ?", List.of(List.of(network)));
  }
}
