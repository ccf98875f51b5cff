package io.chaintally.wallet.book;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;

/** What the user chose, by name. */
public final class Settings {
  private final Database database;

  Settings(Database database) {
    this.database = database;
  }

  public <T> Optional<T> get(String name, Class<T> type) {
    return Stored.value(database.query("SELECT value FROM settings WHERE name = ?", name), type);
  }

  /** What follows the prefix in each name that has it. */
  public List<String> under(String prefix) {
    return Lists.transform(
        database.query("SELECT name FROM settings WHERE instr(name, ?) = 1 ORDER BY name", prefix),
        row -> row.get(0).substring(prefix.length()));
  }

  public void set(String name, Object value) {
    database.update(
        "INSERT OR REPLACE INTO settings VALUES (?, ?)",
        List.of(List.of(name, Stored.text(value))));
  }

  public void remove(String name) {
    database.update("DELETE FROM settings WHERE name = ?", List.of(List.of(name)));
  }
}
