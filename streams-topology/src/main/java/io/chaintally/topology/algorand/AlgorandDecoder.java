package io.chaintally.topology.algorand;

import static java.util.Objects.requireNonNull;

import io.chaintally.avro.AlgorandRound;
import io.chaintally.avro.Frame;
import io.chaintally.chains.algorand.AlgorandFormat;
import io.chaintally.schemas.Voting;
import io.chaintally.topology.BlockDecoder;
import io.chaintally.topology.DecodedBlock;

/**
 * Reads an Algorand round: balances and stake from its delta, and transfers from its transactions.
 */
public final class AlgorandDecoder implements BlockDecoder {
  private final Memory memory;
  private final OnlineStake stake;

  /**
   * With an exit lag of 321, an account that goes offline votes one round longer than it does on
   * the network.
   */
  public AlgorandDecoder(Memory memory, int exitLag) {
    this.memory = memory;
    stake = new OnlineStake(memory, exitLag > Voting.LAG);
  }

  @Override
  public void decode(Frame frame, DecodedBlock into) {
    AlgorandRound round = requireNonNull(frame.getAlgorand());
    if (round.getProposer() != null) {
      into.block().setProducer(AlgorandFormat.address(round.getProposer()));
    }
    AlgorandTokens tokens = new AlgorandTokens(frame.getHeader().getStartHeight() == 0, into);
    tokens.setBalances(round);
    new AlgorandTransactions(tokens, into).addAll(round.getTransactions());
    stake.apply(round, into);
    RewardsBases.apply(round, memory, into);
  }
}
