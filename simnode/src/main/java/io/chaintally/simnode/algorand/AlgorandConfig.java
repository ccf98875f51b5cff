package io.chaintally.simnode.algorand;

import java.time.Duration;
import java.time.Instant;

/**
 * The shape of a simulated network.
 *
 * @param onlineAccounts at genesis. A few are offline at any later time
 * @param users offline accounts that pay each other and hold the assets
 * @param transactions payments and asset transfers in a round
 * @param keyRounds the longest life of a participation key
 * @param departureChance of an account leaving in a round: it unregisters, closes or is suspended
 * @param roundsPerRewardsLevel 0 if the level stays at 0
 */
public record AlgorandConfig(
    long seed,
    int onlineAccounts,
    int users,
    int transactions,
    int keyRounds,
    double departureChance,
    int roundsPerRewardsLevel,
    Instant genesisTime) {
  public static final Duration ROUND_TIME = Duration.ofSeconds(3);

  private static final Instant GENESIS_TIME = Instant.parse("2026-01-01T00:00:00Z");

  /** Every kind of event happens within a thousand rounds. */
  public static AlgorandConfig small(long seed) {
    return new AlgorandConfig(seed, 20, 10, 2, 900, 0.03, 0, GENESIS_TIME);
  }

  public static AlgorandConfig demo(long seed) {
    return new AlgorandConfig(seed, 150, 400, 3, 40_000, 0.01, 0, GENESIS_TIME);
  }

  /** Rounds of about 4 KB. */
  public static AlgorandConfig benchmark(long seed, int onlineAccounts) {
    return new AlgorandConfig(seed, onlineAccounts, 1_000, 1, 3_000_000, 0.002, 0, GENESIS_TIME);
  }

  public AlgorandConfig withGenesisTime(Instant time) {
    return new AlgorandConfig(
        seed,
        onlineAccounts,
        users,
        transactions,
        keyRounds,
        departureChance,
        roundsPerRewardsLevel,
        time);
  }

  public AlgorandConfig withRewardsEvery(int rounds) {
    return new AlgorandConfig(
        seed, onlineAccounts, users, transactions, keyRounds, departureChance, rounds, genesisTime);
  }
}
