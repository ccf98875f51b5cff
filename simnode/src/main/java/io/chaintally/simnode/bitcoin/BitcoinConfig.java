package io.chaintally.simnode.bitcoin;

import java.time.Duration;
import java.time.Instant;

/**
 * What a simulated chain looks like.
 *
 * @param transactions in a block, besides its coinbase
 * @param mainnetShape whether they have the sizes of those in Bitcoin's block 739990. If not, they
 *     are small, their number varies, and odd scripts are common
 * @param fundingBlocks how many of the first blocks only split their reward over many outputs
 */
public record BitcoinConfig(
    long seed, Instant genesisTime, int transactions, boolean mainnetShape, int fundingBlocks) {
  public static final Duration BLOCK_TIME = Duration.ofMinutes(10);

  static final int OUTPUTS_OF_FUNDING = 4_000;

  private static final Instant LONG_AGO = Instant.parse("2024-01-01T00:00:00Z");

  public static BitcoinConfig small(long seed) {
    return new BitcoinConfig(seed, LONG_AGO, 6, false, 0);
  }

  public static BitcoinConfig demo(long seed, Instant genesisTime) {
    return new BitcoinConfig(seed, genesisTime, 25, false, 0);
  }

  /** Such a block spends some 300 more outputs than it makes, so the first must make them. */
  public static BitcoinConfig like739990(long seed, int blocks) {
    return new BitcoinConfig(seed, LONG_AGO, 644, true, 10 + blocks * 350 / OUTPUTS_OF_FUNDING);
  }
}
