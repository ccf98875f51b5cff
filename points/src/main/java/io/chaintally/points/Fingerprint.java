package io.chaintally.points;

import static java.math.BigDecimal.ZERO;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import io.chaintally.points.programme.Programme;
import io.chaintally.points.programme.Span;
import io.chaintally.points.programme.Steps;
import io.chaintally.points.roster.Roster;
import java.time.Instant;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * A digest of each thing that the points before a time rest on. A batch may build on an earlier one
 * only if these still hold, so an edit that bears only on later times is free.
 */
public record Fingerprint(Map<String, String> parts) {
  public static Fingerprint of(Sources sources, long time) {
    Programme programme = sources.programme();
    Map<String, String> parts = new TreeMap<>();
    parts.put("the start", Long.toString(programme.span().from()));
    parts.put("the form of the Merkle tree", programme.leaf() + " " + programme.decimals());
    for (Source source : sources.all()) {
      describe(source, source.span().before(time), parts);
    }
    for (Programme.Boost boost : programme.boosts()) {
      if (boost.span().from() < time) {
        parts.put(
            "the multiplier of " + boost.name(),
            Days.plain(boost.multiplier()) + " " + boost.perItem());
        parts.put("the boosts' cap", Days.plain(programme.boostCap()));
      }
    }
    parts.put(
        "the exclusions",
        new TreeMap<>(Maps.filterValues(programme.exclusions(), since -> since < time)).toString());
    parts.put(
        "the links",
        listed(
            Maps.filterValues(programme.links(), link -> link.since() < time),
            link -> link.account() + " " + link.since()));
    Roster roster = sources.roster().before(Instant.ofEpochSecond(time));
    if (!roster.referrals().isEmpty()) {
      parts.put(
          "the referrals' rates",
          Lists.transform(programme.referralRates(), Days::plain).toString());
      parts.put("the KYC", new TreeMap<>(roster.kyc()).toString());
      parts.put(
          "the referrals",
          listed(roster.referrals(), each -> each.referrer() + " " + each.since()));
    }
    parts.replaceAll((name, text) -> Hashing.sha256().hashString(text, UTF_8).toString());
    return new Fingerprint(parts);
  }

  /** The names of the things that differ. */
  public SortedSet<String> differences(Fingerprint other) {
    MapDifference<String, String> difference = Maps.difference(parts, other.parts);
    SortedSet<String> names = new TreeSet<>(difference.entriesDiffering().keySet());
    names.addAll(difference.entriesOnlyOnLeft().keySet());
    names.addAll(difference.entriesOnlyOnRight().keySet());
    return names;
  }

  private static void describe(Source source, Span span, Map<String, String> parts) {
    if (span.isEmpty()) {
      return;
    }
    Source.Pay pay = source.pay();
    parts.put("the dates of " + source.name(), span.from() + " " + span.to());
    parts.put(
        "the positions in " + source.name(),
        source.holdings().seal(span.to())
            + (pay == null || pay.pool() == null ? "" : " " + pay.pool().seal(span.to())));
    if (pay != null) {
      Steps multipliers = pay.multipliers().within(span);
      parts.put("the multiplier of " + source.name(), multipliers.toString());
      parts.put(
          "the price of " + source.name(),
          pay.prices()
              .combine(multipliers, (price, times) -> times.signum() == 0 ? ZERO : price)
              .toString());
    }
  }

  private static <T> String listed(Map<String, T> entries, Function<T, String> text) {
    return new TreeMap<>(Maps.transformValues(entries, text::apply)).toString();
  }
}
