package io.chaintally.simnode.hathor;

import java.time.Duration;
import java.time.Instant;

/**
 * What decides a simulated Hathor network.
 *
 * @param pace the time between two moves
 * @param people how many addresses take part
 * @param blockShare of the moves
 * @param oddShare of the moves: conflicts, reorganisations, new tokens and contract calls
 */
public record HathorConfig(
    long seed,
    Instant genesis,
    Duration pace,
    int rewardLock,
    int people,
    double blockShare,
    double oddShare) {

  private static final Instant GENESIS = Instant.parse("2026-01-01T00:00:00Z");

  /** Few addresses, and much that is odd. */
  public static HathorConfig small(long seed) {
    return new HathorConfig(seed, GENESIS, Duration.ofSeconds(10), 6, 40, 0.3, 0.25);
  }

  public static HathorConfig demo(long seed, Instant genesis, Duration pace) {
    return new HathorConfig(seed, genesis, pace, 30, 300, 0.2, 0.08);
  }

  /** With mainnet's lock, and as many blocks as transactions. */
  public static HathorConfig benchmark(long seed) {
    return new HathorConfig(seed, GENESIS, Duration.ofSeconds(15), 300, 50_000, 0.5, 0.01);
  }
}
