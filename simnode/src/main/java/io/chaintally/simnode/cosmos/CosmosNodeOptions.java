package io.chaintally.simnode.cosmos;

/**
 * What a node keeps, and how it speaks.
 *
 * @param upgradeHeight blocks below it are written as CometBFT 0.34 does, and others as 0.38
 * @param oldSdk as SDK 0.44: it cannot list holders, and takes a pruned state for an empty one
 */
public record CosmosNodeOptions(
    long upgradeHeight, long oldestBlock, long oldestState, boolean oldSdk) {
  public static final CosmosNodeOptions ARCHIVE = new CosmosNodeOptions(0, 0, 0, false);
  public static final CosmosNodeOptions OLD_ARCHIVE =
      new CosmosNodeOptions(Long.MAX_VALUE, 0, 0, true);

  public CosmosNodeOptions upgradedAt(long height) {
    return new CosmosNodeOptions(height, oldestBlock, oldestState, oldSdk);
  }

  public CosmosNodeOptions prunedBelow(long block, long state) {
    return new CosmosNodeOptions(upgradeHeight, block, state, oldSdk);
  }
}
