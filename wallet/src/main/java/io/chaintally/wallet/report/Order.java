package io.chaintally.wallet.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a list of effects is sorted by. */
public enum Order {
  TIME(Comparator.comparingLong(Effect::height)),
  /** The change, from the greatest loss to the greatest gain. */
  AMOUNT(Comparator.comparing(Order::amount)),
  /** The change without its sign. */
  SIZE(Comparator.comparing(effect -> amount(effect).abs())),
  /** In the currency. What has no price comes first. */
  VALUE(
      Comparator.comparing(
          effect -> effect.change().value(), Comparator.nullsFirst(Comparator.naturalOrder()))),
  HASH(Comparator.comparing(effect -> Strings.nullToEmpty(effect.transaction()))),
  ASSET(Comparator.comparing(effect -> effect.change().asset().id()));

  @SuppressWarnings("ImmutableEnumChecker")
  private final Comparator<Effect> comparator;

  Order(Comparator<Effect> comparator) {
    this.comparator = comparator;
  }

  /** By each key in turn. Ties go by time, hash and asset. */
  public static Comparator<Effect> by(List<Order> keys) {
    return Stream.concat(keys.stream(), Stream.of(TIME, HASH, ASSET))
        .map(key -> key.comparator)
        .reduce(Comparator::thenComparing)
        .orElseThrow();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static BigDecimal amount(Effect effect) {
    Worth change = effect.change();
    return new BigDecimal(
        requireNonNull(change.amount()), requireNonNullElse(change.asset().decimals(), 0));
  }
}
