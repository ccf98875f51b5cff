package io.chaintally.benchmarks;

import com.google.common.collect.Sets;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Non-zero balances, as decimal text, by token and address. */
final class Balances {
  /** How many balances the ledger has, and how many are missing, extra, repeated or wrong. */
  record Comparison(int expected, int differences, String example) {
    boolean equal() {
      return differences == 0;
    }
  }

  private final Map<String, String> amounts = new HashMap<>();

  static Balances of(Ledger ledger, boolean withCoins) {
    Balances balances = new Balances();
    ledger
        .balances()
        .forEach(
            (token, holders) -> {
              if (withCoins || !token.equals(Token.NATIVE)) {
                holders.forEach(
                    (address, amount) -> balances.add(token, address, amount.toString()));
              }
            });
    return balances;
  }

  void add(String token, String address, String amount) {
    // A repeated row must not pass for a right one.
    amounts.merge(token + " of " + address, amount, (first, second) -> first + " and " + second);
  }

  Comparison compareWith(Balances truth) {
    List<String> differences =
        Sets.union(truth.amounts.keySet(), amounts.keySet()).stream()
            .filter(key -> !amount(key).equals(truth.amount(key)))
            .toList();
    String example =
        differences.stream()
            .findFirst()
            .map(key -> "%s is %s, not %s".formatted(key, amount(key), truth.amount(key)))
            .orElse("");
    return new Comparison(truth.amounts.size(), differences.size(), example);
  }

  private String amount(String key) {
    return amounts.getOrDefault(key, "absent");
  }
}
