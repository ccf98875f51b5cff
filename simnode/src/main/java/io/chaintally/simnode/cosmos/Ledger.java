package io.chaintally.simnode.cosmos;

import static com.google.common.base.Preconditions.checkArgument;

import java.math.BigInteger;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Every balance after every block. It knows nothing of events. */
final class Ledger {
  private final Map<String, NavigableMap<String, NavigableMap<Long, BigInteger>>> tokens =
      new TreeMap<>();
  private final Map<String, Long> contractsSince = new HashMap<>();

  void add(long height, String token, String address, BigInteger delta) {
    BigInteger balance = balance(height, token, address).add(delta);
    checkArgument(balance.signum() >= 0, "%s lacks %s %s", address, delta.negate(), token);
    tokens
        .computeIfAbsent(token, key -> new TreeMap<>())
        .computeIfAbsent(address, key -> new TreeMap<>())
        .put(height, balance);
  }

  BigInteger balance(long height, String token, String address) {
    NavigableMap<Long, BigInteger> history = histories(token).get(address);
    Map.Entry<Long, BigInteger> entry = history == null ? null : history.floorEntry(height);
    return entry == null ? BigInteger.ZERO : entry.getValue();
  }

  /** The balances above zero, from an address on. */
  Stream<Map.Entry<String, BigInteger>> holders(long height, String token, String from) {
    return histories(token).tailMap(from, true).keySet().stream()
        .map(address -> Map.entry(address, balance(height, token, address)))
        .filter(holder -> holder.getValue().signum() > 0);
  }

  BigInteger supply(long height, String token) {
    return holders(height, token, "")
        .map(Map.Entry::getValue)
        .reduce(BigInteger.ZERO, BigInteger::add);
  }

  /** Denoms and contracts, in order. */
  Set<String> tokens() {
    return tokens.keySet();
  }

  void createContract(long height, String address) {
    contractsSince.put(address, height);
  }

  boolean isContract(long height, String address) {
    return contractsSince.getOrDefault(address, Long.MAX_VALUE) <= height;
  }

  private NavigableMap<String, NavigableMap<Long, BigInteger>> histories(String token) {
    return tokens.getOrDefault(token, Collections.emptyNavigableMap());
  }
}
