package io.chaintally.topology.algorand;

import static java.util.Objects.requireNonNull;

import io.chaintally.avro.AlgorandRound;
import io.chaintally.avro.Frame;
import io.chaintally.chains.algorand.AlgorandFormat;
import io.chaintally.topology.BlockDecoder;
import io.chaintally.topology.DecodedBlock;

/** Reads an Algorand round: balances from its delta, and transfers from its transactions. */
public final class AlgorandDecoder implements BlockDecoder {
  @Override
  public void decode(Frame frame, Memory memory, DecodedBlock into) {
    AlgorandRound round = requireNonNull(frame.getAlgorand());
    if (round.getProposer() != null) {
      into.block().setProducer(AlgorandFormat.address(round.getProposer()));
    }
    AlgorandTokens tokens = new AlgorandTokens(frame.getHeader().getStartHeight() == 0, into);
    tokens.setBalances(round);
    new AlgorandTransactions(tokens, into).addAll(round.getTransactions());
  }
}
