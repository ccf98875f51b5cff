package io.chaintally.points;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;

import io.chaintally.points.index.Moves;
import io.chaintally.points.programme.Programme;
import io.chaintally.points.programme.Span;
import io.chaintally.points.programme.Steps;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How one account earned from its own positions, period by period. */
public final class Statement {
  /**
   * A time in which nothing changed.
   *
   * @param underlying what one token of the balance stood for: 1 unless it is a share
   * @param points the product of the five figures and the days, rounded down
   */
  public record Period(
      String source,
      String address,
      Span span,
      BigDecimal balance,
      BigDecimal underlying,
      BigDecimal price,
      BigDecimal multiplier,
      BigDecimal boost,
      BigDecimal points) {}

  private final Programme programme;
  private final String account;
  private final Terms terms;
  private final List<Period> periods = new ArrayList<>();

  private Statement(Sources sources, String account) {
    programme = sources.programme();
    this.account = account;
    terms = new Terms(programme, sources.roster());
    for (Source source : sources.all()) {
      Map<String, Steps> trails = trails(source);
      Source.Pay pay = source.pay();
      if (pay == null) {
        terms.add(programme.boost(source.name()), trails);
      } else if (!trails.isEmpty()) {
        Steps underlying = pay.underlying(source.span());
        trails.forEach((address, balances) -> add(source, address, balances, underlying, pay));
      }
    }
    sources.requireUnchanged();
  }

  public static List<Period> of(Sources sources, String account) {
    return new Statement(sources, account).periods;
  }

  private Map<String, Steps> trails(Source source) {
    Map<String, Steps> trails = new TreeMap<>();
    try (Moves moves = source.holdings().read(source.span(), true, terms.addressesOf(account))) {
      for (String address = moves.nextAddress(); address != null; address = moves.nextAddress()) {
        Trail trail = new Trail(new Holding(address, ZERO, List.of()), source.span(), trails);
        moves.play(ZERO, trail);
        trail.finish();
      }
    }
    return trails;
  }

  private void add(
      Source source, String address, Steps balances, Steps underlying, Source.Pay pay) {
    List<Steps> factors = List.of(balances, underlying, pay.prices(), pay.multipliers());
    for (long from = source.span().from(); from < source.span().to(); ) {
      Terms.Term term = terms.at(address, from);
      long to = Math.min(source.span().to(), term.until());
      BigDecimal boost = ONE.add(term.boost());
      BigDecimal rate = boost;
      for (Steps factor : factors) {
        to = Math.min(to, factor.nextChangeAfter(from));
        rate = rate.multiply(factor.at(from));
      }
      if (balances.at(from).signum() > 0 && account.equals(term.account())) {
        periods.add(
            new Period(
                source.name(),
                address,
                new Span(from, to),
                balances.at(from),
                underlying.at(from),
                pay.prices().at(from),
                pay.multipliers().at(from),
                boost,
                Days.of(rate.multiply(BigDecimal.valueOf(to - from)), programme.decimals())));
      }
      from = to;
    }
  }
}
