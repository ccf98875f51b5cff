package io.chaintally.simnode.evm;

import java.math.BigInteger;

/** What one transaction did to one account. */
record AccountChange(String address, Account before, Account after, boolean destroyed) {
  /** The bytecode of every contract. It only has to be something. */
  static final String CODE = "0x6080604052348015600e575f80fd5b505f80fd";

  record Account(BigInteger balance, long nonce, boolean hasCode) {
    static Account read(State state, String address) {
      return new Account(
          state.get(Slot.coins(address)),
          state.get(Slot.nonce(address)).longValueExact(),
          state.get(Slot.hasCode(address)).signum() > 0);
    }

    boolean isEmpty() {
      return balance.signum() == 0 && nonce == 0 && !hasCode;
    }
  }
}
