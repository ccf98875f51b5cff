package io.chaintally.points;

import io.chaintally.points.programme.Span;
import io.chaintally.points.programme.Steps;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

/** Keeps an address's balances over a span. */
final class Trail implements Tracker {
  private final Holding opening;
  private final Span span;
  private final Map<String, Steps> trails;
  private final Steps.Builder steps = new Steps.Builder();
  private BigDecimal balance;

  /** It adds them to the trails, unless they are all zero. */
  Trail(Holding opening, Span span, Map<String, Steps> trails) {
    this.opening = opening;
    this.span = span;
    this.trails = trails;
    balance = opening.balance();
    steps.set(span.from(), balance);
  }

  @Override
  public void holds(long time, BigDecimal next) {
    steps.set(Math.max(time, span.from()), next);
    balance = next;
  }

  @Override
  public Holding finish() {
    Steps trail = steps.build().within(span);
    if (trail.size() > 0) {
      trails.put(opening.address(), trail);
    }
    return new Holding(opening.address(), balance, List.of());
  }
}
