package io.chaintally.app.faucet;

import io.chaintally.ingest.Finding;
import io.chaintally.ingest.rpc.RpcClient;
import java.math.BigInteger;
import java.time.Duration;

/**
 * What an operator chooses for a faucet. Amounts are in wei.
 *
 * @param dailyCap for any 24 hours
 */
public record FaucetSettings(
    FaucetKey key, RpcClient rpc, BigInteger amount, Duration cooldown, BigInteger dailyCap) {
  /** For {@code check}. It sends nothing. */
  public Finding check(String subject) {
    BigInteger payments = new Purse(key, rpc).balance().divide(amount);
    return payments.signum() > 0
        ? Finding.ok(
            subject,
            "%s has enough for %s payments, less the fees.".formatted(key.address(), payments))
        : Finding.warn(
            subject, "%s has less than one payment. Send it coins.".formatted(key.address()));
  }
}
