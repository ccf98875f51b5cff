package io.chaintally.app.faucet;

import java.math.BigInteger;
import java.time.Instant;
import org.web3j.crypto.Hash;

/**
 * A line of the ledger.
 *
 * @param client as {@link FaucetKey#disguise} gives it
 * @param signed the whole transaction, as hex
 */
record Payment(
    Instant time,
    String sender,
    long nonce,
    String address,
    String client,
    BigInteger amount,
    String signed) {
  String hash() {
    return Hash.sha3(signed);
  }
}
