package io.chaintally.simnode.algorand;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/**
 * What a simulated network's ledger held, by address. It keeps no history and replays the network
 * instead, so each kind of question is cheap in rising order of rounds. Not thread-safe.
 */
public final class AlgorandTruth {
  private final AlgorandConfig config;
  private final Population population;
  private final Replay forStake;
  private final Replay forBalances;
  private final Replay forProposers;

  AlgorandTruth(AlgorandConfig config, Population population) {
    this.config = config;
    this.population = population;
    forStake = new Replay();
    forBalances = new Replay();
    forProposers = new Replay();
  }

  /** The accounts that can vote in a round, with their stake, pending rewards included. */
  public Map<String, Long> stakes(long votingRound) {
    Ledger ledger = forStake.at(balanceRound(votingRound));
    return select(
        ledger,
        account -> account.canVoteIn(votingRound) ? account.withRewards(ledger.level()) : 0);
  }

  /** The protocol's total. While genesis governs the vote, it includes expired keys. */
  public long totalStake(long votingRound) {
    Ledger ledger = forStake.at(balanceRound(votingRound));
    long total = 0;
    for (int number = 0; number < ledger.size(); number++) {
      Account account = ledger.get(number);
      if (account.isOnline() && (ledger.round() == 0 || votingRound <= account.voteLast())) {
        total += account.withRewards(ledger.level());
      }
    }
    return total;
  }

  /** The microAlgos after a round, without pending rewards and without zeros. */
  public Map<String, Long> balances(long round) {
    return select(forBalances.at(round), Account::microAlgos);
  }

  public Map<String, Long> pendingRewards(long round) {
    Ledger ledger = forBalances.at(round);
    return select(ledger, account -> account.withRewards(ledger.level()) - account.microAlgos());
  }

  /** By asset id and then by address, without zeros. */
  public Map<Long, Map<String, Long>> assetBalances(long round) {
    Map<Long, Map<String, Long>> assets = new TreeMap<>();
    for (Map.Entry<Ledger.Holding, Long> entry : forBalances.at(round).holdings().entrySet()) {
      if (entry.getValue() > 0) {
        assets
            .computeIfAbsent(entry.getKey().asset(), id -> new TreeMap<>())
            .put(population.address(entry.getKey().account()), entry.getValue());
      }
    }
    return assets;
  }

  public String proposer(long round) {
    checkArgument(round > 0, "round 0 has no proposer");
    forProposers.at(round);
    return population.address(forProposers.proposer);
  }

  private static long balanceRound(long votingRound) {
    return Math.max(0, votingRound - Simulation.LOOKBACK);
  }

  private Map<String, Long> select(Ledger ledger, ToLongFunction<Account> amountOf) {
    Map<String, Long> amounts = new TreeMap<>();
    for (int number = 0; number < ledger.size(); number++) {
      long amount = amountOf.applyAsLong(ledger.get(number));
      if (amount > 0) {
        amounts.put(population.address(number), amount);
      }
    }
    return amounts;
  }

  private final class Replay {
    private Simulation simulation = new Simulation(config, population);
    private int proposer;

    @CanIgnoreReturnValue
    Ledger at(long round) {
      if (simulation.ledger().round() > round) {
        simulation = new Simulation(config, population);
      }
      while (simulation.ledger().round() < round) {
        proposer = simulation.play().proposer;
      }
      return simulation.ledger();
    }
  }
}
