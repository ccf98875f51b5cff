package io.chaintally.topology.algorand;

import static java.util.Objects.requireNonNullElse;

import io.chaintally.avro.AlgorandAccount;
import io.chaintally.avro.AlgorandRound;
import io.chaintally.avro.Block;
import io.chaintally.avro.StakeChange;
import io.chaintally.avro.StakeSnapshot;
import io.chaintally.chains.algorand.AlgorandFormat;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.Voting;
import io.chaintally.topology.BlockDecoder;
import io.chaintally.topology.DecodedBlock;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who votes with how much in each round, from genesis and the deltas alone.
 *
 * <p>It walks every online account in every round, which takes microseconds and needs no timers for
 * keys that begin or end, nor a special case for a rising rewards level.
 */
final class OnlineStake {
  private static final String VOTER = "v";
  private static final String LAST_ROUND = "l";
  private static final long PAYOUT_MIN = 30_000 * Voting.MICRO_ALGOS_PER_ALGO;
  private static final long PAYOUT_MAX = 70_000_000 * Voting.MICRO_ALGOS_PER_ALGO;

  private final BlockDecoder.Memory memory;
  private final boolean lateExit;
  private final Map<String, Voter> voters = new LinkedHashMap<>();
  private long lastTotal = -1;

  /** The sums of one round. */
  private static final class Tally {
    long money;
    long units;
    long expired;
    long parting;
    long largest;
    long payoutStake;
    int payoutAccounts;
    int accounts;
    int changes;
    boolean changed;
  }

  /**
   * @param lateExit whether an account that goes offline votes for one more round
   */
  OnlineStake(BlockDecoder.Memory memory, boolean lateExit) {
    this.memory = memory;
    this.lateExit = lateExit;
    byte[] stored = memory.get(LAST_ROUND);
    if (stored != null) {
      ByteBuffer last = ByteBuffer.wrap(stored);
      long votingRound = last.getLong();
      long level = last.getLong();
      lastTotal = last.getLong();
      memory
          .withPrefix(VOTER)
          .forEach(
              (address, value) ->
                  voters.put(address, Voter.restore(address, value, level, votingRound)));
    }
  }

  void apply(AlgorandRound round, DecodedBlock into) {
    requireNonNullElse(round.getSeed(), List.<AlgorandAccount>of()).forEach(this::update);
    round.getAccounts().forEach(this::update);
    long height = into.block().getHeight();
    long last = height + Voting.LAG;
    // Genesis governs every round up to the lag.
    for (long votingRound = height == 0 ? 0 : last; votingRound <= last; votingRound++) {
      vote(votingRound, round, into);
    }
    memory.put(
        LAST_ROUND,
        ByteBuffer.allocate(3 * Long.BYTES)
            .putLong(last)
            .putLong(round.getRewardsLevel())
            .putLong(lastTotal)
            .array());
  }

  private void update(AlgorandAccount account) {
    String address = AlgorandFormat.address(account.getAddress());
    Voter voter =
        Voter.isOnline(account) ? voters.computeIfAbsent(address, Voter::new) : voters.get(address);
    if (voter != null && (voter.online || Voter.isOnline(account))) {
      voter.update(account);
    }
  }

  private void vote(long votingRound, AlgorandRound round, DecodedBlock into) {
    long level = round.getRewardsLevel();
    Tally tally = new Tally();
    for (Iterator<Voter> each = voters.values().iterator(); each.hasNext(); ) {
      Voter voter = each.next();
      long previous = voter.stake;
      boolean parting =
          lateExit && voter.touched && !voter.online && !voter.isExpiredIn(votingRound);
      voter.stake = parting ? previous : voter.stakeIn(votingRound, level);
      count(voter, votingRound, level, tally);
      if (voter.touched || voter.stake != previous) {
        into.add(describe(voter, votingRound, lastTotal < 0 ? null : previous, into.block()));
        tally.changes++;
        tally.changed |= voter.stake != previous;
      }
      if (!voter.online && voter.stake == 0) {
        each.remove();
        memory.delete(VOTER + voter.address);
      } else if (voter.touched) {
        memory.put(VOTER + voter.address, voter.store());
      }
      voter.touched = false;
    }
    check(round, tally, into.block().getHeight());
    into.add(snapshot(votingRound, round, tally, into.block()));
  }

  private static void count(Voter voter, long votingRound, long level, Tally tally) {
    if (voter.online) {
      long money = voter.money(level);
      tally.money += money;
      tally.units += voter.microAlgos / Voting.MICRO_ALGOS_PER_ALGO;
      tally.expired += voter.isExpiredIn(votingRound) ? money : 0;
    } else {
      tally.parting += voter.stake;
    }
    if (voter.stake > 0) {
      tally.accounts++;
      tally.largest = Math.max(tally.largest, voter.stake);
    }
    if (voter.stake >= PAYOUT_MIN && voter.stake <= PAYOUT_MAX) {
      tally.payoutAccounts++;
      tally.payoutStake += voter.stake;
    }
  }

  private static void check(AlgorandRound round, Tally tally, long height) {
    if (round.getOnlineMoney() == null || round.getOnlineUnits() == null) {
      return;
    }
    long money = Amounts.unsigned(round.getOnlineMoney()).longValue();
    long units = Amounts.unsigned(round.getOnlineUnits()).longValue();
    if (money != tally.money || units != tally.units) {
      throw new Failure(
          "In round %d the online accounts hold %d microAlgos in %d whole ALGOs, and the node says %d in %d"
              .formatted(height, tally.money, tally.units, money, units),
          "Nothing from this round on is stored: check the node, and index into a new --data folder");
    }
  }

  private StakeSnapshot snapshot(long votingRound, AlgorandRound round, Tally tally, Block block) {
    boolean dropsExpired =
        block.getHeight() > 0 && Protocols.dropsExpiredStake(round.getProtocol());
    long total = tally.money - (dropsExpired ? tally.expired : 0) + tally.parting;
    StakeSnapshot snapshot = new StakeSnapshot();
    snapshot.setEpoch(block.getEpoch());
    snapshot.setSequence(block.getSequence());
    snapshot.setRound(votingRound);
    snapshot.setGenesisId(round.getGenesisId());
    snapshot.setHeight(block.getHeight());
    snapshot.setTime(block.getTime());
    snapshot.setRewardsLevel(round.getRewardsLevel());
    snapshot.setTotal(Long.toString(total));
    snapshot.setAccounts(tally.accounts);
    snapshot.setLargest(Long.toString(tally.largest));
    snapshot.setPayoutAccounts(tally.payoutAccounts);
    snapshot.setPayoutStake(Long.toString(tally.payoutStake));
    snapshot.setChanged(tally.changed || total != lastTotal);
    snapshot.setChanges(tally.changes);
    if (votingRound % Voting.FULL_LIST_ROUNDS == 0) {
      snapshot.setAll(
          voters.values().stream()
              .map(voter -> describe(voter, votingRound, null, block))
              .toList());
    }
    lastTotal = total;
    return snapshot;
  }

  private static StakeChange describe(
      Voter voter, long votingRound, @Nullable Long previous, Block block) {
    return new StakeChange(
        block.getEpoch(),
        block.getSequence(),
        votingRound,
        voter.address,
        Long.toString(voter.stake),
        previous == null ? null : previous.toString(),
        voter.online,
        Long.toString(voter.microAlgos),
        voter.rewardsBase,
        voter.voteFirst,
        voter.voteLast);
  }
}
