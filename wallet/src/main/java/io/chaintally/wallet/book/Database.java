package io.chaintally.wallet.book;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.sqlite.SQLiteConfig;

/** The SQLite file. Threads take turns on one connection, and processes on the file's lock. */
final class Database implements AutoCloseable {
  /** Script n takes the file from version n - 1 to n. */
  private static final List<String> MIGRATIONS = List.of("001-book.sql");

  /** "CTWB", which tells a book from any other SQLite file. */
  private static final int APPLICATION_ID = 0x43545742;

  private static final int LOCK_WAIT_MILLIS = 30_000;

  private interface Work<T> {
    T run() throws SQLException, IOException;
  }

  private final Path file;
  private final Connection connection;

  Database(Path file) {
    this.file = file;
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(LOCK_WAIT_MILLIS);
    // What the user removes is overwritten.
    config.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
    config.setTempStore(SQLiteConfig.TempStore.MEMORY);
    // SQLite gives its journal the mode of the file.
    OwnFiles.create(file);
    connection = attempt(() -> config.createConnection("jdbc:sqlite:" + file.toUri()));
    try {
      if (version() < MIGRATIONS.size()) {
        inTransaction(this::migrate);
      }
      OwnFiles.restrict(file);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Every column as text. */
  synchronized List<List<String>> query(String sql, Object... values) {
    return attempt(
        () -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, Arrays.asList(values));
            try (ResultSet found = statement.executeQuery()) {
              return rowsOf(found);
            }
          }
        });
  }

  /** Runs the statement for all rows or for none, and returns how many rows it changed. */
  @CanIgnoreReturnValue
  int update(String sql, List<? extends List<?>> rows) {
    return inTransaction(
        () -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            int changed = 0;
            for (List<?> row : rows) {
              bind(statement, row);
              changed += statement.executeUpdate();
            }
            return changed;
          }
        });
  }

  @Override
  public synchronized void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw unusable(e);
    }
  }

  private int version() {
    // One statement, since another process may be creating the book.
    List<String> marks =
        query(
                "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)"
                    + " FROM pragma_user_version, pragma_application_id")
            .get(0);
    int version = Integer.parseInt(marks.get(0));
    if (Integer.parseInt(marks.get(1)) != APPLICATION_ID && !marks.get(2).equals("0")) {
      throw new Failure(file + " is a database, but no wallet book", "Choose another with --book");
    }
    if (version > MIGRATIONS.size()) {
      throw new Failure(
          "%s has format %d, and this program knows up to %d"
              .formatted(file, version, MIGRATIONS.size()),
          "Use the newer Chaintally that wrote it");
    }
    return version;
  }

  private int migrate() throws SQLException, IOException {
    for (String script : MIGRATIONS.subList(version(), MIGRATIONS.size())) {
      execute(Resources.toString(Resources.getResource(Database.class, script), UTF_8));
    }
    execute("PRAGMA application_id = " + APPLICATION_ID);
    execute("PRAGMA user_version = " + MIGRATIONS.size());
    return MIGRATIONS.size();
  }

  @CanIgnoreReturnValue
  private synchronized <T> T inTransaction(Work<T> work) {
    return attempt(
        () -> {
          // A reader that became a writer later would be refused instead of waiting.
          execute("BEGIN IMMEDIATE");
          try {
            T result = work.run();
            execute("COMMIT");
            return result;
          } catch (SQLException | IOException | RuntimeException e) {
            rollBack(e);
            throw e;
          }
        });
  }

  private void rollBack(Exception cause) {
    try {
      execute("ROLLBACK");
    } catch (SQLException alreadyRolledBack) {
      cause.addSuppressed(alreadyRolledBack);
    }
  }

  private void execute(String script) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(script);
    }
  }

  private <T> T attempt(Work<T> work) {
    try {
      return work.run();
    } catch (SQLException | IOException e) {
      throw unusable(e);
    }
  }

  private Failure unusable(Exception cause) {
    return new Failure(
        "Cannot use %s as a book: %s".formatted(file, cause.getMessage()),
        "Check the file and the disk's space, or choose another with --book",
        cause);
  }

  private static void bind(PreparedStatement statement, List<?> values) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
  }

  private static List<List<String>> rowsOf(ResultSet found) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    int columns = found.getMetaData().getColumnCount();
    while (found.next()) {
      List<String> row = new ArrayList<>();
      for (int column = 1; column <= columns; column++) {
        row.add(found.getString(column));
      }
      rows.add(row);
    }
    return rows;
  }
}
