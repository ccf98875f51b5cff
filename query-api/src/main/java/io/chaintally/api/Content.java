package io.chaintally.api;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a network can have besides blocks, tokens and balances. */
public enum Content {
  TRANSACTIONS,
  OUTPUTS,
  LOCKS,
  VOIDING,
  LOGS,
  GAS,
  INTERNAL_TRANSFERS,
  AVAILABILITY,
  FAUCET,
  NFTS,
  STAKE;

  static List<Content> of(Network network) {
    return Stream.of(values()).filter(content -> content.isIn(network)).toList();
  }

  private boolean isIn(Network network) {
    return switch (this) {
      case TRANSACTIONS -> network.scope().isFull();
      case OUTPUTS -> network.scope().isFull() && network.format().hasOutputs();
      case INTERNAL_TRANSFERS -> network.scope().internalTransfers();
      case AVAILABILITY -> network.hasAvailability();
      case FAUCET -> network.faucet() != null;
      case LOCKS -> network.format().hasLocks();
      case VOIDING -> network.format().hasVoiding();
      case LOGS -> network.scope().isFull() && network.format().hasLogs();
      case GAS -> network.scope().isFull() && network.format().hasContracts();
      case NFTS -> network.format().hasContracts();
      case STAKE -> network.hasStake();
    };
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
