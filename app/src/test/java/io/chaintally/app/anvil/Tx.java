package io.chaintally.app.anvil;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.web3j.crypto.Hash;
import org.web3j.utils.Numeric;

/** A transaction to send, and whether it is meant to fail. */
record Tx(String from, @Nullable String to, String data, long value, boolean fails) {
  static Tx pay(String from, String to, long value) {
    return new Tx(from, to, "0x", value, false);
  }

  static Tx create(String from, String code) {
    return new Tx(from, null, code, 0, false);
  }

  static Tx call(String from, String contract, String function, Object... arguments) {
    return new Tx(from, contract, encode(function, arguments), 0, false);
  }

  /** Call data for arguments that are addresses or numbers. */
  static String encode(String function, Object... arguments) {
    StringBuilder data = new StringBuilder(Hash.sha3String(function).substring(0, 10));
    for (Object argument : arguments) {
      BigInteger word =
          argument instanceof String address
              ? Numeric.toBigInt(address)
              : new BigInteger(argument.toString());
      data.append("%064x".formatted(word));
    }
    return data.toString();
  }

  Tx paying(long wei) {
    return new Tx(from, to, data, wei, fails);
  }

  Tx failing() {
    return new Tx(from, to, data, value, true);
  }

  Map<String, String> request() {
    Map<String, String> request = new HashMap<>();
    request.put("from", from);
    if (to != null) {
      request.put("to", to);
    }
    request.put("data", data);
    request.put("value", "0x%x".formatted(value));
    // Given, because the node cannot estimate it for a transaction that fails.
    request.put("gas", "0x%x".formatted(4_000_000));
    return request;
  }
}
