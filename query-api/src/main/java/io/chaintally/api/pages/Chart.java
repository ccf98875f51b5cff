package io.chaintally.api.pages;

import static io.chaintally.api.pages.Parts.empty;
import static j2html.TagCreator.b;
import static j2html.TagCreator.each;
import static j2html.TagCreator.figcaption;
import static j2html.TagCreator.span;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.text;

import j2html.TagCreator;
import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A series, drawn as SVG that fits any width. */
final class Chart {
  /**
   * @param x where it lies; points ascend by it
   * @param label what x stands for
   * @param baseUnits null where it is not known, which leaves a gap
   */
  record Point(long x, String label, @Nullable String baseUnits) {}

  private final List<Point> points;
  private final Unit unit;
  private final boolean isLevel;
  private final Scale scale;

  /** For what is counted in each period. */
  static DomContent ofSums(String title, List<Point> points, Unit unit) {
    return draw(title, points, unit, false);
  }

  /** For what holds from one point until the next. */
  static DomContent ofLevels(String title, List<Point> points, Unit unit) {
    return draw(title, points, unit, true);
  }

  static String percent(double share) {
    return String.format(Locale.ROOT, "%.2f%%", 100 * share);
  }

  private static DomContent draw(String title, List<Point> points, Unit unit, boolean isLevel) {
    List<BigDecimal> values =
        points.stream().map(Point::baseUnits).filter(Objects::nonNull).map(unit::value).toList();
    if (values.isEmpty()) {
      return empty("No value is known for this time.");
    }
    Scale scale =
        Scale.covering(
            isLevel ? Collections.min(values) : BigDecimal.ZERO,
            Collections.max(values),
            unit.value("1"));
    return new Chart(points, unit, isLevel, scale).figure(title);
  }

  private Chart(List<Point> points, Unit unit, boolean isLevel, Scale scale) {
    this.points = points;
    this.unit = unit;
    this.isLevel = isLevel;
    this.scale = scale;
  }

  private DomContent figure(String title) {
    Point last = points.get(points.size() - 1);
    ContainerTag<?> plot =
        tag("svg")
            .attr("role", "img")
            .attr("aria-label", title + ". The arrow keys read its values.")
            .attr("tabindex", 0)
            .with(
                each(scale.ticks(), this::tick),
                isLevel ? steps() : eachPoint(this::column),
                eachPoint(this::target),
                caption(points.get(0), "0", "start"),
                caption(last, "100%", "end"));
    return TagCreator.figure(
            figcaption(b(reading(last)).withDir("auto"), span(last.label()))
                .attr("aria-live", "polite"),
            plot)
        .withClass("chart");
  }

  private DomContent tick(BigDecimal value) {
    String y = percent(1 - scale.place(value));
    return each(
        tag("line").attr("x2", "100%").attr("y1", y).attr("y2", y).attr("class", "grid"),
        tag("text")
            .attr("x", -8)
            .attr("y", y)
            .attr("dy", 4)
            .attr("text-anchor", "end")
            .with(text(Scale.label(value))));
  }

  private static DomContent caption(Point point, String x, String anchor) {
    return tag("text")
        .attr("x", x)
        .attr("y", "100%")
        .attr("dy", 20)
        .attr("text-anchor", anchor)
        .with(text(point.label()));
  }

  private DomContent column(int i) {
    String value = points.get(i).baseUnits();
    double height = value == null ? 0 : scale.place(unit.value(value));
    double gap = (start(i + 1) - start(i)) * 0.14;
    return box(start(i) + gap, start(i + 1) - gap, height).attr("class", "column").attr("rx", 1.5);
  }

  private DomContent target(int i) {
    return box(start(i), start(i + 1), 1)
        .attr("class", "point")
        .attr("data-label", points.get(i).label())
        .attr("data-value", reading(points.get(i)));
  }

  private DomContent steps() {
    StringBuilder line = new StringBuilder();
    StringBuilder area = new StringBuilder();
    for (int i = 0; i < points.size(); i++) {
      String value = points.get(i).baseUnits();
      if (value != null) {
        double y = 1 - scale.place(unit.value(value));
        String step = String.format(Locale.ROOT, "%.4f %.4fH%.4f", start(i), y, start(i + 1));
        line.append(i > 0 && points.get(i - 1).baseUnits() != null ? "L" : "M").append(step);
        area.append(String.format(Locale.ROOT, "M%sV1H%.4fZ", step, start(i)));
      }
    }
    return tag("svg")
        .attr("viewBox", "0 0 1 1")
        .attr("preserveAspectRatio", "none")
        .with(
            tag("path").attr("class", "area").attr("d", area),
            tag("path").attr("class", "line").attr("d", line));
  }

  private static ContainerTag<?> box(double left, double right, double height) {
    return tag("rect")
        .attr("x", percent(left))
        .attr("width", percent(right - left))
        .attr("y", percent(1 - height))
        .attr("height", percent(height));
  }

  /** From 0 to 1. The last point is as wide as the mean of the others. */
  private double start(int i) {
    int count = points.size();
    long first = points.get(0).x();
    double span = Math.max(1, points.get(points.size() - 1).x() - first);
    return i == count ? 1 : (points.get(i).x() - first) / span * (count - 1) / count;
  }

  private String reading(Point point) {
    return point.baseUnits() == null ? "unknown" : unit.plain(point.baseUnits());
  }

  private DomContent eachPoint(IntFunction<DomContent> drawn) {
    return each(IntStream.range(0, points.size()).mapToObj(drawn));
  }
}
