package io.chaintally.api.pages;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import com.google.common.escape.Escaper;
import com.google.common.net.UrlEscapers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request to the API that a page puts together. */
final class Question {
  static final int ROWS = 25;
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");

  private final Visit visit;
  private final String route;
  private final Map<String, String> values = new TreeMap<>();

  /** The route's placeholders start with the values that the page's own address gives them. */
  Question(Visit visit, String route) {
    this.visit = visit;
    this.route = route;
    PLACEHOLDER.matcher(route).results().forEach(name -> passing(name.group(1)));
  }

  /** A null value leaves the parameter out. */
  @CanIgnoreReturnValue
  Question with(String name, @Nullable Object value) {
    values.compute(name, (key, old) -> value == null ? null : value.toString());
    return this;
  }

  /** Hands these parameters of the page on. */
  @CanIgnoreReturnValue
  Question passing(String... names) {
    Stream.of(names).forEach(name -> with(name, visit.parameter(name)));
    return this;
  }

  /** The page of the list that the visitor has turned to. */
  Answer page() {
    return passing("cursor").first(requireNonNullElse(visit.parameter("limit"), ROWS));
  }

  /** The same for a list whose length is not the visitor's to choose. */
  Answer page(int rows) {
    return passing("cursor").first(rows);
  }

  Answer first(Object rows) {
    return with("limit", rows).get();
  }

  Answer get() {
    Escaper escaper = UrlEscapers.urlPathSegmentEscaper();
    String path =
        PLACEHOLDER
            .matcher(route)
            .replaceAll(
                name ->
                    Matcher.quoteReplacement(
                        escaper.escape(values.getOrDefault(name.group(1), ""))));
    Predicate<String> isInPath = name -> route.contains("{" + name + "}");
    Link request =
        new Link(visit.apiLink().path() + path, Maps.filterKeys(values, isInPath.negate()::test));
    return visit.answer(route, request, Maps.filterKeys(values, isInPath::test));
  }
}
