package io.chaintally.simnode.algorand;

import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.simnode.Dice;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;

/** Plays a network round by round. The same config always gives the same rounds. */
final class Simulation {
  /** A round votes with the stake from this many rounds before. */
  static final int LOOKBACK = 320;

  static final long BONUS = 10 * Account.ALGO;

  private final AlgorandConfig config;
  private final Population population;
  private final Dice dice;
  private final Ledger ledger;
  private final Stakers stakers;
  private final Commerce commerce;

  /** The accounts as the next round's vote sees them, and the rounds' changes since then. */
  private final Account[] voters;

  private final Deque<Map<Integer, Account>> laterChanges = new ArrayDeque<>();

  Simulation(AlgorandConfig config, Population population) {
    this.config = config;
    this.population = population;
    dice = new Dice(~config.seed());
    ledger = new Ledger(population.genesis());
    stakers = new Stakers(config, dice, population.firstUser());
    commerce = new Commerce(dice, population.firstUser(), config.users());
    voters = population.genesis().toArray(Account[]::new);
  }

  Ledger ledger() {
    return ledger;
  }

  @CanIgnoreReturnValue
  Draft play() {
    int every = config.roundsPerRewardsLevel();
    ledger.beginRound(every > 0 && (ledger.round() + 1) % every == 0);
    Draft draft = new Draft(population, ledger, drawProposer());
    commerce.act(draft, config.transactions());
    stakers.act(draft);
    draft.payProposer(BONUS);
    laterChanges.add(Maps.toMap(ledger.touchedAccounts(), ledger::get));
    if (laterChanges.size() == LOOKBACK) {
      laterChanges.remove().forEach((account, value) -> voters[account] = value);
    }
    return draft;
  }

  /** By stake, less the pending rewards: too little to show in a draw. */
  private int drawProposer() {
    long total = 0;
    for (Account voter : voters) {
      total += weight(voter);
    }
    long ticket = Math.floorMod(dice.nextSeed(), total);
    int account = 0;
    for (; ticket >= weight(voters[account]); account++) {
      ticket -= weight(voters[account]);
    }
    return account;
  }

  private long weight(Account voter) {
    return voter.canVoteIn(ledger.round()) ? voter.microAlgos() : 0;
  }
}
