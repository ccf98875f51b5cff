package io.chaintally.points;

import static java.math.BigDecimal.ZERO;

import io.chaintally.points.programme.Span;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds up what one address earns in one asset. */
final class Meter implements Tracker {
  /** What the meters of one asset share. */
  record Tariff(Span span, Integral rate, Terms terms, Tally tally) {}

  private final Tariff tariff;
  private final String address;
  private final List<Holding.Earning> earnings;
  private BigDecimal balance;
  private long now;
  private BigDecimal area;
  private Terms.@Nullable Term term;
  private BigDecimal held = ZERO;
  private BigDecimal base = ZERO;

  Meter(Tariff tariff, Holding opening) {
    this.tariff = tariff;
    address = opening.address();
    balance = opening.balance();
    earnings = new ArrayList<>(opening.earnings());
    now = tariff.span().from();
    area = ZERO;
  }

  @Override
  public void holds(long time, BigDecimal next) {
    advance(time);
    balance = next;
  }

  @Override
  public Holding finish() {
    advance(tariff.span().to());
    settle();
    earnings.forEach(each -> tariff.tally().add(each.account(), each.base().add(each.boost())));
    return new Holding(address, balance, earnings);
  }

  private void advance(long time) {
    while (now < time) {
      long stop = time;
      if (balance.signum() > 0) {
        if (term == null || term.until() <= now) {
          settle();
          term = tariff.terms().at(address, now);
        }
        stop = Math.min(time, term.until());
      }
      BigDecimal reached = tariff.rate().upTo(stop);
      if (balance.signum() > 0) {
        base = base.add(balance.multiply(reached.subtract(area)));
        held = held.add(balance.multiply(BigDecimal.valueOf(stop - now)));
      }
      area = reached;
      now = stop;
    }
  }

  private void settle() {
    String account = term == null ? null : term.account();
    if (term != null && account != null) {
      BigDecimal boost = term.boost().signum() == 0 ? ZERO : base.multiply(term.boost());
      Holding.Earning earning = new Holding.Earning(account, held, base, boost);
      int last = earnings.size() - 1;
      if (last >= 0 && earnings.get(last).account().equals(account)) {
        earnings.set(last, earnings.get(last).plus(earning));
      } else {
        earnings.add(earning);
      }
      for (Referred referred : term.referrals()) {
        tariff.tally().refer(referred, base.add(boost));
      }
    }
    held = ZERO;
    base = ZERO;
  }
}
