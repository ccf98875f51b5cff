package io.chaintally.topology.algorand;

import io.chaintally.avro.AlgorandAccount;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Voting;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** An online account, and the stake that was last published for it. */
final class Voter {

  private static final long NOT_LEAVING = -1;

  final String address;
  long microAlgos;
  long rewardsBase;
  long voteFirst;
  long voteLast;
  boolean online;
  long stake;

  /** Whether a record is due even if the stake stays the same. */
  boolean touched;

  Voter(String address) {
    this.address = address;
  }

  static boolean isOnline(AlgorandAccount account) {
    return account.getStatus() == Voting.ONLINE;
  }

  /** As it was after the round with this rewards level. */
  static Voter restore(String address, byte[] stored, long level, long votingRound) {
    ByteBuffer values = ByteBuffer.wrap(stored);
    Voter voter = new Voter(address);
    voter.microAlgos = values.getLong();
    voter.rewardsBase = values.getLong();
    voter.voteFirst = values.getLong();
    voter.voteLast = values.getLong();
    long partingStake = values.getLong();
    voter.online = partingStake == NOT_LEAVING;
    voter.stake = voter.online ? voter.stakeIn(votingRound, level) : partingStake;
    return voter;
  }

  byte[] store() {
    return ByteBuffer.allocate(5 * Long.BYTES)
        .putLong(microAlgos)
        .putLong(rewardsBase)
        .putLong(voteFirst)
        .putLong(voteLast)
        .putLong(online ? NOT_LEAVING : stake)
        .array();
  }

  void update(AlgorandAccount account) {
    byte[] before = store();
    online = isOnline(account);
    microAlgos = Amounts.unsigned(account.getMicroAlgos()).longValueExact();
    rewardsBase = account.getRewardsBase();
    // An exit wipes the key, whose end still counts while the exit is held back.
    if (online) {
      voteFirst = account.getVoteFirst();
      voteLast = account.getVoteLast();
    }
    touched |= !Arrays.equals(before, store());
  }

  long money(long level) {
    return microAlgos + Voting.pendingRewards(microAlgos, rewardsBase, level);
  }

  /** The key's rounds are not shifted: they are compared with the voting round itself. */
  long stakeIn(long votingRound, long level) {
    return online && voteFirst <= votingRound && !isExpiredIn(votingRound) ? money(level) : 0;
  }

  boolean isExpiredIn(long votingRound) {
    return voteLast != 0 && voteLast < votingRound;
  }
}
