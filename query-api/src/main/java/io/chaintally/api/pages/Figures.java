package io.chaintally.api.pages;

import static j2html.TagCreator.span;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.text;
import static j2html.TagCreator.time;

import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Counts, shares and times as people read them. */
final class Figures {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final double SMALLEST_SHARE = 1e-6;

  private Figures() {}

  static String grouped(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** With every digit of its scale. */
  static String grouped(BigDecimal number) {
    return String.format(Locale.ROOT, "%,." + Math.max(0, number.scale()) + "f", number);
  }

  static DomContent count(@Nullable Long number) {
    return number == null ? Parts.unknown() : text(grouped(number));
  }

  static String percent(double share) {
    // Rounding must not turn some into none, nor most into all.
    if (share > 0 && share < SMALLEST_SHARE) {
      return "<0.0001%";
    }
    return share < 1 && share > 1 - SMALLEST_SHARE
        ? ">99.9999%"
        : String.format(Locale.ROOT, "%.4f%%", 100 * share);
  }

  /** A percentage beside a bar. */
  static DomContent share(@Nullable Double share) {
    return share == null
        ? Parts.unknown()
        : span(text(percent(share)), bar(share).attr("aria-hidden", true)).withClass("share");
  }

  /** It is drawn, since the pages' policy allows no style attribute. */
  static ContainerTag<?> bar(double share) {
    return tag("svg").with(tag("rect").attr("width", Chart.percent(share)).attr("height", "100%"));
  }

  /** In UTC. */
  static String moment(String time) {
    return TIME.format(Instant.parse(time));
  }

  /** For a page that keeps itself up to date. */
  static DomContent age(String time) {
    Duration age = Duration.between(Instant.parse(time), Instant.now());
    String shown =
        age.toMinutes() < 2
            ? Math.max(0, age.toSeconds()) + " s"
            : age.toHours() < 2
                ? age.toMinutes() + " min"
                : age.toDays() < 2 ? age.toHours() + " h" : grouped(age.toDays()) + " days";
    return time(shown + " ago").withDatetime(time).withTitle(moment(time)).withClass("muted");
  }

  static DomContent when(String time) {
    return time(moment(time)).withDatetime(time).withClass("muted");
  }
}
