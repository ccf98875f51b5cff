package io.chaintally.simnode.algorand;

/** An account's record in the ledger. */
record Account(int status, long microAlgos, long rewardsBase, long voteFirst, long voteLast) {
  static final int OFFLINE = 0;
  static final int ONLINE = 1;
  static final int NOT_PARTICIPATING = 2;
  static final long ALGO = 1_000_000;
  static final Account CLOSED = new Account(OFFLINE, 0, 0, 0, 0);

  boolean isOnline() {
    return status == ONLINE;
  }

  boolean canVoteIn(long round) {
    return isOnline() && voteFirst <= round && round <= voteLast;
  }

  long rewardUnits() {
    return status == NOT_PARTICIPATING ? 0 : microAlgos / ALGO;
  }

  long withRewards(long level) {
    return microAlgos + rewardUnits() * (level - rewardsBase);
  }

  /** Any change of balance first pays the pending rewards. */
  Account plus(long amount, long level) {
    return new Account(status, withRewards(level) + amount, level, voteFirst, voteLast);
  }

  Account withKey(int newStatus, long first, long last) {
    return new Account(newStatus, microAlgos, rewardsBase, first, last);
  }
}
