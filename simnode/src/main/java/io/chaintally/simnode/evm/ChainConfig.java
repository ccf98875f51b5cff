package io.chaintally.simnode.evm;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.time.Instant;

/**
 * Everything that decides a chain's bytes.
 *
 * @param history how many recent blocks are kept, besides the genesis block
 * @param multicallHeight the block from which Multicall3 is deployed
 */
public record ChainConfig(
    long seed,
    Shape shape,
    long chainId,
    Instant genesisTime,
    Duration blockInterval,
    int history,
    long multicallHeight) {

  private static final long CHAIN_ID = 1337;
  private static final Instant GENESIS_TIME = Instant.parse("2025-01-01T00:00:00Z");
  private static final int EVERYTHING = Integer.MAX_VALUE;
  private static final long NEVER = Long.MAX_VALUE;

  /** For tests: few accounts, hostile contracts, and a new day every few blocks. */
  public static ChainConfig small(long seed) {
    return of(seed, Shape.small(), Duration.ofHours(6), EVERYTHING);
  }

  /** Pleasant to look at. It forgets old blocks, so that it can run for days. */
  public static ChainConfig demo(long seed) {
    return of(seed, Shape.demo(), Duration.ofSeconds(2), 2_000);
  }

  /** Like Ethereum in late 2025, with only the ERC-20 and ERC-721 logs that every indexer reads. */
  public static ChainConfig mainnet(long seed) {
    return of(seed, Shape.mainnet(), Duration.ofSeconds(12), EVERYTHING);
  }

  private static ChainConfig of(long seed, Shape shape, Duration blockInterval, int history) {
    return new ChainConfig(seed, shape, CHAIN_ID, GENESIS_TIME, blockInterval, history, NEVER);
  }

  public ChainConfig withChainId(long chainId) {
    return new ChainConfig(
        seed, shape, chainId, genesisTime, blockInterval, history, multicallHeight);
  }

  public ChainConfig withGenesisTime(Instant genesisTime) {
    return new ChainConfig(
        seed, shape, chainId, genesisTime, blockInterval, history, multicallHeight);
  }

  public ChainConfig withBlockInterval(Duration blockInterval) {
    return new ChainConfig(
        seed, shape, chainId, genesisTime, blockInterval, history, multicallHeight);
  }

  /** Also launches and moves one token of each of these kinds. */
  public ChainConfig withTokens(TokenKind... kinds) {
    return new ChainConfig(
        seed,
        shape.withTokens(kinds),
        chainId,
        genesisTime,
        blockInterval,
        history,
        multicallHeight);
  }

  /** Deploys Multicall3 in this block, which must come after genesis. */
  public ChainConfig withMulticall(long multicallHeight) {
    checkArgument(multicallHeight > 0, "Multicall3 cannot be deployed in genesis");
    return new ChainConfig(
        seed, shape, chainId, genesisTime, blockInterval, history, multicallHeight);
  }

  public ChainConfig withHistory(int history) {
    return new ChainConfig(
        seed, shape, chainId, genesisTime, blockInterval, history, multicallHeight);
  }
}
