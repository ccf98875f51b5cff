package io.chaintally.points;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import io.chaintally.points.index.Moves;
import io.chaintally.points.programme.Span;
import io.chaintally.points.programme.Steps;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Works out points in one pass over each source, with one address in hand at a time. Nothing is
 * rounded before the end, so going on from an opening gives the same as starting afresh.
 */
public final class Calculation {
  /** Hears how it goes, and gets what a later calculation needs. */
  public interface Listener {
    default void started(String source) {}

    default void add(String source, Holding holding) {}

    /**
     * The source is read.
     *
     * @param addresses how many hold it or have earned from it
     */
    void finished(String source, long addresses);
  }

  private final Sources sources;
  private final Opening opening;
  private final Listener listener;
  private final Terms terms;

  private Calculation(Sources sources, Opening opening, Listener listener) {
    this.sources = sources;
    this.opening = opening;
    this.listener = listener;
    terms = new Terms(sources.programme(), sources.roster());
  }

  public static Result run(Sources sources, Opening opening, Listener listener) {
    return new Calculation(sources, opening, listener).result();
  }

  private Result result() {
    Tally tally = new Tally(sources.programme(), opening.referrals());
    for (Source source : sources.all()) {
      listener.started(source.name());
      Span whole = source.span();
      Span span =
          new Span(Math.min(Math.max(whole.from(), opening.time()), whole.to()), whole.to());
      if (source.pay() == null) {
        Map<String, Steps> holders = new HashMap<>();
        walk(source, span, holding -> new Trail(holding, span, holders));
        terms.add(sources.programme().boost(source.name()), holders);
      } else {
        Meter.Tariff tariff = new Meter.Tariff(span, source.pay().over(span), terms, tally);
        walk(source, span, holding -> new Meter(tariff, holding));
      }
    }
    sources.requireUnchanged();
    // A referrer sees an account from the referral on, also before that has earned anything.
    for (String referred : sources.roster().referrals().keySet()) {
      terms.at(referred, sources.until() - 1).referrals().forEach(each -> tally.refer(each, ZERO));
    }
    return tally.close(sources.until());
  }

  /** Joins the opening's holdings with the moves since, both in the order of their addresses. */
  private void walk(Source source, Span span, Function<Holding, Tracker> trackers) {
    long addresses = 0;
    BigDecimal sum = ZERO;
    try (Opening.Carried carried = opening.holdings(source.name());
        Moves moves = source.holdings().read(span, carried == null, null)) {
      Holding waiting = carried == null ? null : carried.next();
      for (String moved = moves.nextAddress(); waiting != null || moved != null; ) {
        Holding before;
        if (waiting != null && (moved == null || waiting.address().compareTo(moved) <= 0)) {
          before = waiting;
          waiting = requireNonNull(carried).next();
        } else {
          before = new Holding(requireNonNull(moved), ZERO, List.of());
        }
        Tracker tracker = trackers.apply(before);
        if (before.address().equals(moved)) {
          moves.play(before.balance(), tracker);
          moved = moves.nextAddress();
        }
        Holding after = tracker.finish();
        if (after.balance().signum() > 0 || !after.earnings().isEmpty()) {
          listener.add(source.name(), after);
          sum = sum.add(after.balance());
          addresses++;
        }
      }
      moves.checkSum(sum);
    }
    listener.finished(source.name(), addresses);
  }
}
