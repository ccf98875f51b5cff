package io.chaintally.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The Atlas explorer's indexer with its PostgreSQL, whose CPU and memory count as Atlas's. */
final class Atlas implements Contestant {
  static final String NAME = "atlas";

  // Its API announces a block before storing it, so the database is asked instead.
  private static final String STORED_HEIGHT =
      "SELECT coalesce(max(value::bigint), 0) FROM indexer_state WHERE key = 'last_indexed_block'";
  private static final String BALANCES =
      """
      SELECT * FROM (
        SELECT contract_address, address, balance FROM erc20_balances
        UNION ALL
        SELECT contract_address, owner, count(*) FROM nft_tokens GROUP BY 1, 2
      ) AS held
      WHERE balance <> 0 AND address <> '0x0000000000000000000000000000000000000000'
      """;

  private final Path binary;
  private @Nullable Postgres postgres;
  private @Nullable Connection connection;
  private int apiPort;

  Atlas(Path binary) {
    this.binary = binary;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public void prepare(Track track, Processes processes) throws IOException, InterruptedException {
    postgres = Postgres.start(track.folder(), processes);
    apiPort = Loopback.freePort();
  }

  @Override
  public void start(Track track, Processes processes) throws IOException {
    processes.start(
        List.of(binary.toString(), "run"),
        Map.of(
            "DATABASE_URL", requireNonNull(postgres).url(),
            "RPC_URL", track.nodeUrl(),
            // The default would cap it at 50 blocks a second.
            "RPC_REQUESTS_PER_SECOND", "1000000",
            "IPFS_GATEWAY", track.nodeUrl() + "/ipfs/",
            "API_HOST", Loopback.HOST,
            "API_PORT", String.valueOf(apiPort),
            "SOLC_CACHE_DIR", track.folder().resolve("solc").toString()));
  }

  @Override
  public OptionalLong progress(Track track) throws InterruptedException, SQLException {
    if (connection == null) {
      if (Loopback.get(URI.create("http://" + Loopback.HOST + ":" + apiPort + "/health/live"))
          .isEmpty()) {
        return OptionalLong.empty();
      }
      connection = requireNonNull(postgres).connect();
    }
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(STORED_HEIGHT)) {
      row.next();
      return OptionalLong.of(row.getLong(1));
    }
  }

  @Override
  public Optional<Balances> balances(Track track) throws SQLException {
    Balances balances = new Balances();
    // Closing the connection lets the server shut down.
    try (Connection last = requireNonNull(connection);
        Statement statement = last.createStatement();
        ResultSet rows = statement.executeQuery(BALANCES)) {
      while (rows.next()) {
        balances.add(rows.getString(1), rows.getString(2), rows.getString(3));
      }
    }
    return Optional.of(balances);
  }

  @Override
  public Disk disk(Track track) throws IOException {
    Path data = requireNonNull(postgres).data();
    return new Disk(Processes.megabytesIn(data.resolve("base")), Processes.megabytesIn(data));
  }
}
