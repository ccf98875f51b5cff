package io.chaintally.wallet.report;

import static java.util.Objects.requireNonNull;

import io.chaintally.ingest.rpc.Provider;
import io.chaintally.prices.kraken.Kraken;
import io.chaintally.schemas.Failure;
import io.chaintally.wallet.book.Shelf;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One pair's prices from Kraken, kept in the cache. */
final class KrakenDays {
  private static final Shelf.Kind<Kept> KEPT = new Shelf.Kind<>("prices", Kept.class);
  private static final Duration LATEST_LASTS = Duration.ofMinutes(10);

  /**
   * @param days zero for a day that had no trade
   * @param latest the newest trade's price when it was asked
   */
  record Kept(Map<String, BigDecimal> days, @Nullable BigDecimal latest, long askedMillis) {}

  private final Shelf cache;
  private final Quote quote;
  private final Consumer<String> remarks;
  private final LocalDate today = LocalDate.now(ZoneOffset.UTC);
  private final Set<LocalDate> tried = new HashSet<>();
  private Kept kept;
  private boolean remarked;
  private boolean failed;

  KrakenDays(Shelf cache, Quote quote, Consumer<String> remarks) {
    this.cache = cache;
    this.quote = quote;
    this.remarks = remarks;
    kept = cache.get(KEPT, subject()).orElseGet(() -> new Kept(new TreeMap<>(), null, 0));
  }

  @Nullable BigDecimal on(LocalDate day) {
    if (!day.equals(today)) {
      BigDecimal price = kept.days().get(day.toString());
      return price == null || price.signum() == 0 ? null : price;
    }
    if (kept.latest() == null || !Worth.dayOf(kept.askedMillis() / 1000).equals(today)) {
      return null;
    }
    if (!remarked) {
      remarked = true;
      remarks.accept(
          "Today's price of %s is a recent trade's, until the day ends.".formatted(quote.pair()));
    }
    return kept.latest();
  }

  void fetch(Set<LocalDate> days) {
    List<LocalDate> lacking = days.stream().filter(day -> tried.add(day) && lacks(day)).toList();
    if (failed || lacking.isEmpty()) {
      return;
    }
    try (Kraken kraken = new Kraken(List.of(new Provider(requireNonNull(quote.kraken()))))) {
      if (lacking.contains(today)) {
        BigDecimal latest = kraken.latest(quote.pair()).orElse(null);
        keep(new Kept(kept.days(), latest, System.currentTimeMillis()));
      }
      fetchEnded(kraken, lacking.stream().filter(today::isAfter).toList());
    } catch (Failure e) {
      failed = true;
      throw e;
    }
  }

  private void fetchEnded(Kraken kraken, List<LocalDate> days) {
    if (days.isEmpty()) {
      return;
    }
    LocalDate firstRecent = today.minusDays(Kraken.RECENT_DAYS);
    long old = days.stream().filter(firstRecent::isAfter).count();
    if (old > 0) {
      remarks.accept(
          "Reading %d old days of %s from Kraken's trades, once.".formatted(old, quote.pair()));
    }
    // One request has all recent days.
    Set<LocalDate> wanted = new HashSet<>(days);
    firstRecent.datesUntil(today).forEach(wanted::add);
    kraken.fetch(
        quote.pair(),
        wanted,
        part -> {
          part.days().forEach((day, price) -> kept.days().put(day.toString(), price));
          keep(kept);
        });
    // Yesterday may not have ended yet by Kraken's clock.
    wanted.remove(today.minusDays(1));
    wanted.forEach(day -> kept.days().putIfAbsent(day.toString(), BigDecimal.ZERO));
    keep(kept);
  }

  private boolean lacks(LocalDate day) {
    return day.equals(today)
        ? System.currentTimeMillis() - kept.askedMillis() > LATEST_LASTS.toMillis()
        : day.isBefore(today) && !kept.days().containsKey(day.toString());
  }

  private void keep(Kept next) {
    kept = next;
    cache.put(KEPT, Map.of(subject(), next));
  }

  private String subject() {
    return quote.pair() + " " + quote;
  }
}
