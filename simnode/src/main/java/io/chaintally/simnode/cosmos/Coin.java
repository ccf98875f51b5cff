package io.chaintally.simnode.cosmos;

import java.math.BigInteger;
import java.util.Comparator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An amount of a denom. */
public record Coin(String denom, BigInteger amount) {
  public Coin(String denom, long amount) {
    this(denom, BigInteger.valueOf(amount));
  }

  /** As an event writes them. */
  static String text(Coin... coins) {
    return Stream.of(coins)
        .sorted(Comparator.comparing(Coin::denom))
        .map(coin -> coin.amount + coin.denom)
        .collect(Collectors.joining(","));
  }

  Wire toWire() {
    return new Wire().put(1, denom).put(2, amount.toString());
  }
}
