package io.chaintally.prices;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import io.chaintally.schemas.Failure;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The exact price of one whole unit of an asset, by UTC day. A day without a price has none: no
 * other day's stands in for it.
 */
public final class PriceSeries {
  private static final int MAX_WHOLE_DIGITS = 18;
  private static final int MAX_DECIMALS = 30;

  private final Pair pair;
  private final ImmutableSortedMap<LocalDate, BigDecimal> days;
  private final @Nullable BigDecimal constant;

  private PriceSeries(Pair pair, Map<LocalDate, BigDecimal> days, @Nullable BigDecimal constant) {
    this.pair = pair;
    this.days = ImmutableSortedMap.copyOf(Maps.transformValues(days, PriceSeries::checked));
    this.constant = constant;
  }

  public static PriceSeries of(Pair pair, Map<LocalDate, BigDecimal> days) {
    return new PriceSeries(pair, days, null);
  }

  /** The same price on every day. */
  public static PriceSeries constant(Pair pair, BigDecimal price) {
    return new PriceSeries(pair, Map.of(), checked(price));
  }

  /**
   * A price without the zeros at its end, so that equal prices are equal objects.
   *
   * @throws IllegalArgumentException if it cannot be a price
   */
  public static BigDecimal checked(BigDecimal price) {
    BigDecimal plain = price.stripTrailingZeros();
    checkArgument(plain.signum() > 0, "a price is above zero");
    checkArgument(
        plain.scale() <= MAX_DECIMALS
            && plain.precision() - (long) plain.scale() <= MAX_WHOLE_DIGITS,
        "a price has at most %s digits before the point and %s after it",
        MAX_WHOLE_DIGITS,
        MAX_DECIMALS);
    return plain.setScale(Math.max(plain.scale(), 0));
  }

  public Pair pair() {
    return pair;
  }

  /** The days that have a price of their own. A constant has none. */
  public ImmutableSortedMap<LocalDate, BigDecimal> days() {
    return days;
  }

  public Optional<BigDecimal> find(LocalDate day) {
    return Optional.ofNullable(days.getOrDefault(day, constant));
  }

  /** The day's price, or a {@link Failure} that says how to get it. */
  public BigDecimal on(LocalDate day) {
    return find(day)
        .orElseThrow(
            () ->
                new Failure(
                    "%s has no price for %s".formatted(pair, day),
                    "Add it with `chaintally prices import` or `chaintally prices fetch`"));
  }

  /** The days without a price, from the first to the last, both included. */
  public List<LocalDate> missing(LocalDate first, LocalDate last) {
    return last.isBefore(first)
        ? List.of()
        : first.datesUntil(last.plusDays(1)).filter(day -> find(day).isEmpty()).toList();
  }
}
