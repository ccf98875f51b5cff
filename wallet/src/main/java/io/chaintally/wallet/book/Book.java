package io.chaintally.wallet.book;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.List;

/** One person's book. Any number of processes may have it open. */
public final class Book implements AutoCloseable {
  private final Path file;
  private final Database database;

  /** Creates the file, or brings it up to date. */
  public Book(Path file) {
    this.file = file;
    database = new Database(file);
  }

  public Notebook notes(String network) {
    return new Notebook(database, network);
  }

  public Shelf cache(String network) {
    return new Shelf(database, network);
  }

  public Settings settings() {
    return new Settings(database);
  }

  /** The networks that have notes. */
  public List<String> networks() {
    return Lists.transform(
        database.query("SELECT DISTINCT network FROM notes ORDER BY network"), row -> row.get(0));
  }

  /** Where the shell keeps its lines, which are as private as the book. */
  public Path historyFile() {
    Path history = file.resolveSibling(file.getFileName() + ".history");
    OwnFiles.create(history);
    OwnFiles.restrict(history);
    return history;
  }

  @Override
  public void close() {
    database.close();
  }
}
