package io.chaintally.simnode;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import java.util.Optional;

/**
 * Decides, from a seed, which requests go wrong. A fault that does not fit its request, such as
 * short receipts when none were asked for, does no harm.
 */
public final class Faults {
  /** A fault, and a seed for its details. */
  record Strike(Fault fault, long seed) {}

  private final Dice dice;
  private List<Fault> kinds = List.of(Fault.values());
  private double rate;
  private int injected;

  public Faults(long seed) {
    dice = new Dice(seed);
  }

  /** Spoils this share of HTTP requests with the given faults, or with all if none is given. */
  public synchronized void inject(double rate, Fault... only) {
    checkArgument(rate >= 0 && rate <= 1, "A fault rate is between 0 and 1, not %s", rate);
    this.rate = rate;
    kinds = List.of(only.length == 0 ? Fault.values() : only);
  }

  /** How many requests drew a fault so far. */
  public synchronized int injected() {
    return injected;
  }

  synchronized Optional<Strike> draw() {
    if (rate == 0 || !dice.chance(rate)) {
      return Optional.empty();
    }
    injected++;
    return Optional.of(new Strike(dice.pick(kinds), dice.nextSeed()));
  }
}
