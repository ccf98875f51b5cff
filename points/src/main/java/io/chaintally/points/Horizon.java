package io.chaintally.points;

import static java.util.Objects.requireNonNull;

import io.chaintally.points.programme.Asset;
import io.chaintally.points.programme.Programme;
import io.chaintally.points.programme.Span;
import io.chaintally.points.programme.TokenRef;
import io.chaintally.prices.StoredPrices;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;

/**
 * How far a programme's sources reach. One holds it back only during the span in which it counts.
 */
public final class Horizon {
  private final Records records;
  private final Map<String, Long> finalTimes = new HashMap<>();
  private long time;

  private Horizon(Programme programme, Records records) {
    this.records = records;
    time = programme.span().to();
    programme.boosts().forEach(boost -> limit(boost.span(), finalTime(boost.token())));
    programme.assets().forEach(this::limit);
  }

  public static long of(Programme programme, Records records) {
    return new Horizon(programme, records).time;
  }

  private void limit(Asset asset) {
    if (asset.origin() instanceof Asset.Listed) {
      limit(asset.span(), records.now());
    }
    if (asset.needsBlocks()) {
      limit(asset.span(), finalTime(requireNonNull(asset.token())));
    }
    if (asset.price() instanceof Asset.Quoted quoted) {
      NavigableMap<LocalDate, BigDecimal> days =
          new StoredPrices(records.clickHouse()).read(quoted.pair()).days();
      // Without any, the missing price is the better thing to be told.
      if (!days.isEmpty()) {
        limit(asset.span(), (days.lastKey().toEpochDay() + 1) * Days.DAY);
      }
    }
  }

  private void limit(Span span, long reached) {
    if (reached < span.to()) {
      time = Math.min(time, Math.max(reached, span.from()));
    }
  }

  private long finalTime(TokenRef token) {
    return finalTimes.computeIfAbsent(
        token.network(), network -> records.index(network).finalTime());
  }
}
