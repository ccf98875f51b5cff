package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.moment;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.cardHeader;
import static io.chaintally.api.pages.Parts.choice;
import static j2html.TagCreator.each;
import static j2html.TagCreator.nav;

import com.google.common.collect.Lists;
import j2html.tags.DomContent;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The points of one of the API's charts over time, from which several charts can be drawn. */
record Series<T>(List<T> points, Function<T, String> time, String interval) {
  /** At the interval that the visitor chose. */
  static <T> Series<T> of(Question question, Class<T> type, Function<T, String> time) {
    Answer answer = question.passing("interval").get();
    return new Series<>(answer.list(type), time, answer.beside("interval", String.class));
  }

  /** Links to the same page at each interval. */
  DomContent intervals(Visit visit) {
    return nav(each(
            List.of("minute", "hour", "day"),
            each -> choice(visit.here().with("interval", each), each, each.equals(interval))))
        .withClass("choices")
        .attr("aria-label", "Interval");
  }

  /** For what is counted in each period. */
  DomContent sums(
      String what, Unit unit, Function<T, @Nullable Object> value, DomContent... beside) {
    String title = what + " per " + interval;
    return card(cardHeader(title, beside), Chart.ofSums(title, values(value), unit));
  }

  /** For what stands at some level in each period. */
  DomContent levels(
      String title, Unit unit, Function<T, @Nullable Object> value, DomContent... beside) {
    return card(cardHeader(title, beside), Chart.ofLevels(title, values(value), unit));
  }

  private List<Chart.Point> values(Function<T, @Nullable Object> value) {
    int shown = interval.equals("day") ? "2026-01-31".length() : "2026-01-31 12:00".length();
    return Lists.transform(
        points,
        point ->
            new Chart.Point(
                Instant.parse(time.apply(point)).getEpochSecond(),
                moment(time.apply(point)).substring(0, shown),
                Objects.toString(value.apply(point), null)));
  }
}
