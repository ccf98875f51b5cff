package io.chaintally.schemas;

/** What every stage must agree on about voting rounds. */
public final class Voting {
  /** The state after block r governs the vote in round r + LAG. */
  public static final int LAG = 320;

  /** A round that is a multiple of this lists every account, so no reader goes back further. */
  public static final int FULL_LIST_ROUNDS = 1000;

  public static final long MICRO_ALGOS_PER_ALGO = 1_000_000;

  /** The status of an account that takes part in the vote. */
  public static final int ONLINE = 1;

  private Voting() {}

  /** Rewards accrue on whole ALGOs, as the network's level rises above the account's base. */
  public static long pendingRewards(long microAlgos, long rewardsBase, long level) {
    return Math.multiplyExact(microAlgos / MICRO_ALGOS_PER_ALGO, level - rewardsBase);
  }
}
