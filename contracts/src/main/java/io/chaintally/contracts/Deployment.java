package io.chaintally.contracts;

import org.web3j.crypto.Hash;

/**
 * Some code at an address. A source is verified for all three, so other code there has no mark.
 *
 * @param code as lower-case hex with a leading 0x
 */
public record Deployment(String network, String address, String code) {
  public String codeHash() {
    return Hash.sha3(code);
  }
}
