package io.chaintally.api.pages;

import static io.chaintally.api.pages.Parts.empty;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.tr;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import j2html.tags.DomContent;
import j2html.tags.specialized.ThTag;
import j2html.tags.specialized.TrTag;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table, declared column by column. */
final class Table<T> {
  /** How a column is laid out. Each is a CSS class. */
  enum Style {
    /** Aligned to the right. */
    FIGURE,
    /** No wider than its content. */
    SLIM,
    /** Addresses and decimals are not shortened on a large screen. */
    WHOLE,
    /** Left out on a phone. */
    WIDE,
    /** Left out on a tablet too. */
    ROOMY
  }

  private record Column<T>(ThTag heading, Function<T, DomContent> cell, String classes) {}

  private final String label;
  private final List<Column<T>> columns = new ArrayList<>();
  private @Nullable Function<T, Link> target;

  /** The label names it for screen readers. */
  Table(String label) {
    this.label = label;
  }

  @CanIgnoreReturnValue
  Table<T> column(String heading, Function<T, DomContent> cell, Style... styles) {
    return column(th(heading), cell, styles);
  }

  @CanIgnoreReturnValue
  Table<T> column(ThTag heading, Function<T, DomContent> cell, Style... styles) {
    String classes =
        Stream.of(styles)
            .map(style -> style.name().toLowerCase(Locale.ROOT))
            .collect(Collectors.joining(" "));
    columns.add(new Column<>(heading.withScope("col").withClass(classes), cell, classes));
    return this;
  }

  /** A click anywhere in a row then follows this link, which one of its cells should also hold. */
  @CanIgnoreReturnValue
  Table<T> opening(Function<T, Link> link) {
    target = link;
    return this;
  }

  DomContent of(List<T> rows, String ifEmpty) {
    if (rows.isEmpty()) {
      return empty(ifEmpty);
    }
    return div(table(thead(tr(each(columns, Column::heading))), tbody(each(rows, this::row)))
            .attr("aria-label", label))
        .withClass("scroll");
  }

  private DomContent row(T item) {
    TrTag row =
        tr(each(columns, column -> td(column.cell().apply(item)).withClass(column.classes())));
    return target == null ? row : row.withData("opens", target.apply(item).toString());
  }
}
