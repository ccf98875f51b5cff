package io.chaintally.points;

import static io.chaintally.points.Days.DAY;
import static java.math.BigDecimal.ZERO;

import io.chaintally.points.index.Behind;
import io.chaintally.points.index.EventHoldings;
import io.chaintally.points.index.Holdings;
import io.chaintally.points.index.Index;
import io.chaintally.points.index.ListedHoldings;
import io.chaintally.points.index.PoolShares;
import io.chaintally.points.index.TokenHoldings;
import io.chaintally.points.programme.Asset;
import io.chaintally.points.programme.Programme;
import io.chaintally.points.programme.Span;
import io.chaintally.points.programme.Steps;
import io.chaintally.points.programme.TokenRef;
import io.chaintally.points.roster.Roster;
import io.chaintally.points.roster.RosterBook;
import io.chaintally.prices.PriceSeries;
import io.chaintally.prices.StoredPrices;
import io.chaintally.schemas.Failure;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** All that a programme's points up to a time rest on, read at one moment. */
public final class Sources {

  private final Programme programme;
  private final Records records;
  private final long until;
  private final Roster roster;
  private final Map<String, Index> indexes = new HashMap<>();
  private final Map<String, Source> ready = new LinkedHashMap<>();
  private final Map<String, RuntimeException> problems = new LinkedHashMap<>();
  private final List<String> names = new ArrayList<>();

  /** Checks each source that has begun by then. One that is not fit does not stop the others. */
  public Sources(Programme programme, Records records, long until) {
    if (until <= programme.span().from() || until > programme.span().to()) {
      throw new Failure(
          "%s is not within %s, which starts at %s"
              .formatted(Span.text(until), programme.name(), Span.text(programme.span().from())),
          "Choose a time after its start, and not after its end");
    }
    this.programme = programme;
    this.records = records;
    this.until = until;
    roster =
        programme.referralRates().isEmpty()
            ? Roster.EMPTY
            : new RosterBook(records.clickHouse(), programme.name()).read();
    // Boosts come first, since the assets' points depend on them.
    for (Programme.Boost boost : programme.boosts()) {
      check(boost.name(), boost.span(), span -> boost(boost, span));
    }
    for (Asset asset : programme.assets()) {
      check(asset.name(), asset.span(), span -> asset(asset, span));
    }
  }

  public Programme programme() {
    return programme;
  }

  public long until() {
    return until;
  }

  public Roster roster() {
    return roster;
  }

  /** In the order in which they are read. */
  public List<String> names() {
    return names;
  }

  /** Each is a {@link Failure} or a {@link Behind}. */
  public Map<String, RuntimeException> problems() {
    return problems;
  }

  /** Throws the problem that most needs a person. */
  public void requireReady() {
    Optional<RuntimeException> worst =
        problems.values().stream().min(Comparator.comparing(each -> each instanceof Behind));
    if (worst.isPresent()) {
      throw worst.get();
    }
  }

  /** To be called after reading. */
  void requireUnchanged() {
    indexes.values().forEach(Index::requireUnchanged);
  }

  Collection<Source> all() {
    requireReady();
    return ready.values();
  }

  private void check(String name, Span whole, Function<Span, Source> opener) {
    if (whole.before(until).isEmpty()) {
      return;
    }
    names.add(name);
    try {
      ready.put(name, opener.apply(whole.before(until)));
    } catch (Failure | Behind e) {
      problems.put(name, e);
    }
  }

  private Source boost(Programme.Boost boost, Span span) {
    Holdings holdings = new TokenHoldings(index(boost.token()), boost.token(), span);
    return new Source(boost.name(), span, holdings, null);
  }

  private Source asset(Asset asset, Span span) {
    Asset.Pool pool = asset.pool();
    return new Source(
        asset.name(),
        span,
        holdings(asset.origin(), span),
        new Source.Pay(
            prices(asset, span),
            asset.multipliers(),
            pool == null ? null : new PoolShares(index(pool.share()), pool, span)));
  }

  private Holdings holdings(Asset.Origin origin, Span span) {
    if (origin instanceof Asset.Balances balances) {
      return new TokenHoldings(index(balances.token()), balances.token(), span);
    }
    if (origin instanceof Asset.Events events) {
      return new EventHoldings(index(events.token()), events, span);
    }
    return new ListedHoldings((Asset.Listed) origin, span, records.now());
  }

  /** A day on which the multiplier is zero throughout needs no price. */
  private Steps prices(Asset asset, Span span) {
    if (asset.price() instanceof Asset.Fixed fixed) {
      return Steps.constant(fixed.value());
    }
    PriceSeries series =
        new StoredPrices(records.clickHouse()).read(((Asset.Quoted) asset.price()).pair());
    Steps.Builder prices = new Steps.Builder();
    for (long day = span.from() / DAY; day * DAY < span.to(); day++) {
      LocalDate date = LocalDate.ofEpochDay(day);
      boolean pays =
          asset.multipliers().within(span.within(new Span(day * DAY, (day + 1) * DAY))).size() > 0;
      // A day's price comes after its end.
      if (pays && series.find(date).isEmpty() && records.now() < (day + 2) * DAY) {
        throw new Behind(
            "%s has no price for %s yet".formatted(series.pair(), date),
            "Wait for it, or stop earlier with --until");
      }
      prices.set(day * DAY, pays ? series.on(date) : ZERO);
    }
    return prices.build();
  }

  private Index index(TokenRef token) {
    return indexes.computeIfAbsent(token.network(), records::index);
  }
}
