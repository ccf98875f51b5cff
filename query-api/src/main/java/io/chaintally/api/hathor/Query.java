package io.chaintally.api.hathor;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.hathor.HathorFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The parameters that the routes share. */
record Query(Parameters given) {
  /** The two values of a hit's sort. Only the first can have a comma in it. */
  record After(String key, String id) {}

  String token() {
    return requireNonNullElse(
        given.parsed("token_id", new HathorFormat()::token), ChainFormat.NATIVE);
  }

  int limit() {
    return (int) given.number("limit", 1, 1000, HathorRoutes.PAGE);
  }

  boolean isAscending() {
    return choice("order", ImmutableMap.of("asc", true, "desc", false));
  }

  /** The first is the default. */
  <T> T choice(String name, ImmutableMap<String, T> choices) {
    String text = given.text(name);
    T chosen = text == null ? choices.values().asList().get(0) : choices.get(text);
    if (chosen == null) {
      throw Problem.badParameter(name, "expected one of " + String.join(", ", choices.keySet()));
    }
    return chosen;
  }

  /**
   * Null on a first page.
   *
   * @param key what the first value must match
   */
  @Nullable After after(String key) {
    String text = given.text("search_after");
    if (text == null) {
      return null;
    }
    Matcher values = Pattern.compile("(?s)(%s),(\\w{1,64})".formatted(key)).matcher(text);
    if (!values.matches()) {
      throw Problem.badParameter(
          "search_after", "join the two sort values of a hit from this same list with a comma");
    }
    return new After(values.group(1), values.group(2));
  }
}
