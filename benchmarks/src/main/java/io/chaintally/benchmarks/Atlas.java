package io.chaintally.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The Atlas explorer's indexer. */
final class Atlas extends PostgresIndexer {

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

  Atlas(Path binary) {
    super(STORED_HEIGHT, BALANCES);
    this.binary = binary;
  }

  @Override
  public void start(Track track, Processes processes) throws IOException {
    processes.start(
        List.of(binary.toString(), "run"),
        Map.of(
            "DATABASE_URL", postgres().url(),
            "RPC_URL", track.nodeUrl(),
            // The default would cap it at 50 blocks a second.
            "RPC_REQUESTS_PER_SECOND", "1000000",
            "IPFS_GATEWAY", track.nodeUrl() + "/ipfs/",
            "API_HOST", Loopback.HOST,
            "API_PORT", String.valueOf(Loopback.freePort()),
            "SOLC_CACHE_DIR", track.folder().resolve("solc").toString()));
  }
}
