package io.chaintally.points.index;

import java.math.BigDecimal;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Moves that are gathered in memory, with one figure for each address and second. */
final class DatedMoves implements Moves {
  /** What a figure does to a balance. */
  interface Effect {
    BigDecimal after(String address, long time, BigDecimal before, BigDecimal figure);
  }

  private final NavigableMap<String, NavigableMap<Long, BigDecimal>> figures = new TreeMap<>();
  private final Effect effect;

  DatedMoves(Effect effect) {
    this.effect = effect;
  }

  NavigableMap<Long, BigDecimal> of(String address) {
    return figures.computeIfAbsent(address, absent -> new TreeMap<>());
  }

  @Override
  public @Nullable String nextAddress() {
    return figures.isEmpty() ? null : figures.firstKey();
  }

  @Override
  public void play(BigDecimal opening, Follower follower) {
    Map.Entry<String, NavigableMap<Long, BigDecimal>> next = figures.pollFirstEntry();
    BigDecimal balance = opening;
    for (Map.Entry<Long, BigDecimal> figure : next.getValue().entrySet()) {
      balance = effect.after(next.getKey(), figure.getKey(), balance, figure.getValue());
      follower.holds(figure.getKey(), balance);
    }
  }
}
