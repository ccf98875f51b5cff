package io.chaintally.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A peer that writes to a PostgreSQL server, whose CPU and memory count as the peer's. */
abstract class PostgresIndexer implements Contestant {
  private static final int ROWS_AT_ONCE = 10_000;

  private final String heightQuery;
  private final String balancesQuery;
  private @Nullable Postgres postgres;
  private @Nullable Connection connection;

  PostgresIndexer(String heightQuery, String balancesQuery) {
    this.heightQuery = heightQuery;
    this.balancesQuery = balancesQuery;
  }

  final Postgres postgres() {
    return requireNonNull(postgres);
  }

  @Override
  public void prepare(Track track, Processes processes)
      throws IOException, InterruptedException, SQLException {
    postgres = Postgres.start(track.folder(), processes);
    connection = postgres.connect();
  }

  @Override
  public final OptionalLong progress(Track track) throws SQLException {
    try {
      return OptionalLong.of(Math.max(0, number(heightQuery)));
    } catch (SQLException e) {
      // It has not made its tables yet.
      if ("42P01".equals(e.getSQLState())) {
        return OptionalLong.empty();
      }
      throw e;
    }
  }

  @Override
  public final Optional<Balances> balances(Track track) throws SQLException {
    Balances balances = new Balances();
    // Only a transaction gets its rows in parts.
    requireNonNull(connection).setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(ROWS_AT_ONCE);
      try (ResultSet rows = statement.executeQuery(balancesQuery)) {
        while (rows.next()) {
          balances.add(rows.getString(1), rows.getString(2), rows.getString(3));
        }
      }
    }
    return Optional.of(balances);
  }

  @Override
  public final long dataBytes(Track track) throws SQLException {
    long bytes = number("SELECT pg_database_size(current_database())");
    // This is the last question, and the server waits for its clients before it shuts down.
    requireNonNull(connection).close();
    return bytes;
  }

  @Override
  public final Path storeFolder(Track track) {
    return postgres().data();
  }

  private long number(String query) throws SQLException {
    try (Statement statement = requireNonNull(connection).createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      return row.getLong(1);
    }
  }
}
