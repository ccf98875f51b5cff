package io.chaintally.sink;

import io.chaintally.avro.RewardsBase;
import io.chaintally.avro.StakeChange;
import io.chaintally.avro.StakeSnapshot;
import java.time.Instant;
import java.util.List;

/** A batch's rows for the tables of voting stake. */
final class StakeRows {
  private final Rows rounds =
      new Rows(
          "_stake_rounds",
          "round, genesis_id, time, rewards_level, total, accounts, largest, payout_accounts,"
              + " payout_stake, changed");
  private final Rows accounts =
      new Rows(
          "_stake_by_round",
          "round, address, is_change, stake, previous, online, balance, rewards_base, vote_first,"
              + " vote_last");
  private final Rows rewardsBases = new Rows("_rewards_bases", "address, height, level");

  void add(WholeFrame frame) {
    frame.stakeChanges().forEach(change -> add(change, true));
    for (StakeSnapshot snapshot : frame.stakeSnapshots()) {
      rounds.int64(snapshot.getRound()).string(snapshot.getGenesisId());
      rounds.int32((int) Instant.parse(snapshot.getTime()).getEpochSecond());
      rounds.int64(snapshot.getRewardsLevel()).int64(Long.parseLong(snapshot.getTotal()));
      rounds.int32(snapshot.getAccounts()).int64(Long.parseLong(snapshot.getLargest()));
      rounds.int32(snapshot.getPayoutAccounts()).int64(Long.parseLong(snapshot.getPayoutStake()));
      rounds.bool(snapshot.getChanged());
      if (snapshot.getAll() != null) {
        snapshot.getAll().forEach(account -> add(account, false));
      }
    }
    for (RewardsBase base : frame.contents().getRewardsBases()) {
      rewardsBases.string(base.getAddress()).int64(frame.header().getHeight());
      rewardsBases.nullableInt64(base.getLevel());
    }
  }

  List<Rows> tables() {
    return List.of(rounds, accounts, rewardsBases);
  }

  private void add(StakeChange account, boolean isChange) {
    String previous = account.getPrevious();
    accounts.int64(account.getRound()).string(account.getAddress()).bool(isChange);
    accounts.int64(Long.parseLong(account.getStake()));
    accounts
        .nullableInt64(previous == null ? null : Long.valueOf(previous))
        .bool(account.getOnline());
    accounts.int64(Long.parseLong(account.getBalance())).int64(account.getRewardsBase());
    accounts.int64(account.getVoteFirst()).int64(account.getVoteLast());
  }
}
