package io.chaintally.benchmarks;

import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.Shape;

/** Chains that strain the index in different ways, each from a seed of its own. */
enum Shapes {
  SMALL(80, 10, 0.1, 40, 80, 0.03),
  FEW_HUGE_TOKENS(600, 223, 0, 200_000, 3, 0.01),
  MANY_TINY_TOKENS(300, 223, 0, 200_000, 10_000, 0.15),
  /** Five, the fewest that the node can have, share all transfers. */
  BUSY_ADDRESSES(600, 223, 0, 5, 2_000, 0.02),
  EMPTY_BLOCKS(20_000, 10, 0.98, 4_000, 80, 0.03),
  /** The chain of the main benchmark. It is served from a recording, as no heap would hold it. */
  MAINNET(10_000, 223, 0, 200_000, 2_000, 0.01);

  final int blocks;
  private final int transactions;
  private final double emptyBlocks;
  private final int accounts;
  private final int maxTokens;
  private final double launches;

  Shapes(
      int blocks,
      int transactions,
      double emptyBlocks,
      int accounts,
      int maxTokens,
      double launches) {
    this.blocks = blocks;
    this.transactions = transactions;
    this.emptyBlocks = emptyBlocks;
    this.accounts = accounts;
    this.maxTokens = maxTokens;
    this.launches = launches;
  }

  ChainConfig config(long seed) {
    ChainConfig base = ChainConfig.mainnet(seed);
    Shape shape =
        new Shape(
            transactions,
            emptyBlocks,
            0,
            accounts,
            Math.min(accounts, base.shape().fundedAccounts()),
            maxTokens,
            launches,
            base.shape().activities(),
            base.shape().tokenUse(),
            false);
    return new ChainConfig(
        seed,
        shape,
        base.chainId(),
        base.genesisTime(),
        base.blockInterval(),
        base.history(),
        base.multicallHeight());
  }
}
