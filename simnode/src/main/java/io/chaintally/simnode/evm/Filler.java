package io.chaintally.simnode.evm;

import static io.chaintally.simnode.evm.Hex.quantity;

import io.chaintally.simnode.Dice;
import java.util.stream.Stream;

/** Call data and log data that mean nothing, but compress about as well as real ones. */
final class Filler {
  private Filler() {}

  static String words(Dice dice, int count) {
    return Hex.words(Stream.generate(() -> word(dice)).limit(count).toList());
  }

  private static String word(Dice dice) {
    return switch (dice.below(10)) {
      case 0, 1, 2 -> quantity(32L * dice.below(12));
      case 3, 4, 5 -> dice.hex(dice.between(3, 12));
      case 6, 7 -> dice.hex(20);
      default -> dice.hex(32);
    };
  }
}
