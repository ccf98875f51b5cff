package io.chaintally.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Non-zero balances, as a count and a checksum for each token, so that millions take no memory. */
final class Balances {
  /** How many balances the ledger has, and in how many tokens some are missing, extra or wrong. */
  record Comparison(long expected, int differences, String example) {
    boolean equal() {
      return differences == 0;
    }
  }

  private record Digest(long holders, long checksum) {
    static final Digest NONE = new Digest(0, 0);

    Digest plus(Digest other) {
      return new Digest(holders + other.holders, checksum + other.checksum);
    }
  }

  private final Map<String, Digest> tokens = new HashMap<>();

  static Balances of(Ledger ledger, boolean withCoins) {
    Balances balances = new Balances();
    ledger
        .balances()
        .forEach(
            (token, holders) ->
                holders.forEach(
                    (address, amount) -> balances.add(token, address, amount.toString())));
    return balances.only(token -> withCoins || !token.equals(Token.NATIVE));
  }

  Balances only(Predicate<String> wanted) {
    Balances some = new Balances();
    some.tokens.putAll(Maps.filterKeys(tokens, wanted::test));
    return some;
  }

  void add(String token, String address, String amount) {
    long hash =
        Hashing.farmHashFingerprint64()
            .hashBytes((address + " " + amount).getBytes(UTF_8))
            .asLong();
    tokens.merge(token, new Digest(1, hash), Digest::plus);
  }

  Comparison compareWith(Balances truth) {
    List<String> differences =
        Sets.union(truth.tokens.keySet(), tokens.keySet()).stream()
            .filter(token -> !digest(token).equals(truth.digest(token)))
            .toList();
    String example =
        differences.stream()
            .findFirst()
            .map(
                token ->
                    "%s, with %d holders for the ledger's %d"
                        .formatted(token, digest(token).holders(), truth.digest(token).holders()))
            .orElse("");
    return new Comparison(
        truth.tokens.values().stream().mapToLong(Digest::holders).sum(),
        differences.size(),
        example);
  }

  private Digest digest(String token) {
    return tokens.getOrDefault(token, Digest.NONE);
  }
}
