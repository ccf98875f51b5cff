package io.chaintally.simnode.evm;

import java.math.BigInteger;
import java.util.Optional;

/** What a contract call can see. */
interface StateAtBlock {
  BigInteger read(Slot slot);

  Optional<Token> token(String address);

  default BigInteger balance(String token, String holder) {
    return read(Slot.balance(token, holder));
  }

  default BigInteger supply(String token) {
    return read(Slot.supply(token));
  }
}
