package io.chaintally.api.faucet;

import org.jspecify.annotations.Nullable;

/** Gives out a network's coin. It refuses with a problem. */
public interface Faucet {
  /**
   * What it gives. Amounts are in base units.
   *
   * @param address its own
   * @param balance null while the node does not tell
   * @param remaining of the daily cap, which holds for any 24 hours
   */
  record FaucetTerms(
      String address,
      String amount,
      long cooldownSeconds,
      String dailyCap,
      String remaining,
      @Nullable String balance) {}

  /**
   * A payment, which is not in a block yet.
   *
   * @param accepted false if the node did not answer. It is then sent again
   */
  record FaucetPayment(String transaction, String address, String amount, boolean accepted) {}

  FaucetTerms terms();

  /** Both names are canonical. */
  FaucetPayment pay(String address, String client);
}
