package io.chaintally.simnode.cosmos;

import java.time.Duration;
import java.time.Instant;

/**
 * What a simulated Cosmos chain is like.
 *
 * @param transactions how many random ones a block has on average
 */
public record CosmosConfig(
    long seed, int accounts, int transactions, long firstHeight, Instant genesisTime) {
  public static final Duration BLOCK_TIME = Duration.ofSeconds(2);

  public static CosmosConfig small(long seed) {
    return new CosmosConfig(seed, 40, 3, 1, Instant.parse("2026-01-01T00:00:00Z"));
  }

  public CosmosConfig withTraffic(int accountCount, int transactionsPerBlock) {
    return new CosmosConfig(seed, accountCount, transactionsPerBlock, firstHeight, genesisTime);
  }

  public CosmosConfig withFirstHeight(long height) {
    return new CosmosConfig(seed, accounts, transactions, height, genesisTime);
  }

  public CosmosConfig withGenesisTime(Instant time) {
    return new CosmosConfig(seed, accounts, transactions, firstHeight, time);
  }

  public String chainId() {
    return "simnet-" + seed;
  }
}
