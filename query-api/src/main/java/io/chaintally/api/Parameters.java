package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.Moment;
import io.javalin.http.Context;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request's path and query parameters, checked and in canonical form. */
public final class Parameters {
  static final int DEFAULT_LIMIT = 100;
  static final int MAX_LIMIT = 1000;
  private static final Set<String> PER_PAGE = Set.of("cursor", "limit", "from");
  private static final Pattern BAD_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");

  private final String path;
  private final @Nullable ChainFormat format;
  private final Map<String, String> values = new HashMap<>();
  private final Set<String> pathNames;
  private final @Nullable Cursor cursor;

  /** The format is null for a route that belongs to no network. */
  public Parameters(Context context, @Nullable ChainFormat format, List<String> accepted) {
    this(context.path(), format, context.pathParamMap(), inQuery(context, accepted));
    if (accepted.contains("cursor")) {
      // Also where a list turns out too short to need it.
      keep("limit", limit());
    }
  }

  /** For one route that asks another. */
  public Parameters(ChainFormat format, Map<String, String> given) {
    this("", format, given, Map.of());
  }

  public Parameters(
      String path,
      @Nullable ChainFormat format,
      Map<String, String> inPath,
      Map<String, String> inQuery) {
    this.format = format;
    this.path = path;
    values.putAll(Maps.filterValues(inQuery, value -> !value.isBlank()));
    cursor = values.containsKey("cursor") ? Cursor.parse(values.get("cursor"), path) : null;
    if (cursor != null) {
      values.putAll(cursor.parameters());
    }
    values.putAll(inPath);
    pathNames = inPath.keySet();
  }

  private static Map<String, String> inQuery(Context context, List<String> accepted) {
    refuseOthers(context, accepted);
    return Maps.transformValues(context.queryParamMap(), given -> String.join("", given));
  }

  public static void refuseOthers(Context context, List<String> accepted) {
    refuseUndecodable(context);
    context
        .queryParamMap()
        .forEach(
            (name, given) -> {
              // A misspelt "at" would otherwise give today's numbers for a past block.
              if (!name.isEmpty() && !accepted.contains(name)) {
                throw Problem.badParameter(
                    name,
                    accepted.isEmpty()
                        ? "this route takes none"
                        : "this route takes " + String.join(", ", accepted));
              }
              if (!name.isEmpty() && given.size() > 1) {
                throw Problem.badParameter(name, "give it once");
              }
            });
  }

  /** Javalin would leave such a parameter out. */
  private static void refuseUndecodable(Context context) {
    for (String pair : Splitter.on('&').split(Strings.nullToEmpty(context.queryString()))) {
      if (BAD_ESCAPE.matcher(pair).find()) {
        throw Problem.badParameter(pair.replaceFirst("=.*", ""), "write a percent sign as %25");
      }
    }
  }

  public @Nullable String text(String name) {
    return values.get(name);
  }

  public <T> @Nullable T parsed(String name, Function<String, T> parser) {
    return parsed(name, values.get(name), parser);
  }

  /** The same for a route that belongs to no network. */
  public static <T> @Nullable T parsed(
      String name, @Nullable String text, Function<String, T> parser) {
    try {
      return text == null ? null : parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw Problem.badParameter(name, e.getMessage());
    }
  }

  public String address() {
    return requireNonNull(parsed("address", requireNonNull(format)::address));
  }

  public @Nullable String token() {
    return parsed("token", requireNonNull(format)::token);
  }

  public @Nullable Moment at() {
    return parsed("at", Moment::parse);
  }

  public int limit() {
    return (int) number("limit", 1, MAX_LIMIT, DEFAULT_LIMIT);
  }

  public long number(String name, long min, long max, long absent) {
    String text = values.get(name);
    if (text == null) {
      return absent;
    }
    Long value = Longs.tryParse(text.strip());
    if (value == null || value < min || value > max) {
      throw Problem.badParameter(
          name,
          "expected a whole number from " + min + (max == Long.MAX_VALUE ? "" : " to " + max));
    }
    return value;
  }

  /** Makes later pages ask for the value that this one took by default. */
  public void keep(String name, long value) {
    values.put(name, Long.toString(value));
  }

  public @Nullable Cursor cursor() {
    return cursor;
  }

  public String cursorAt(List<String> key, boolean backwards) {
    Map<String, String> kept =
        Maps.filterKeys(values, name -> !PER_PAGE.contains(name) && !pathNames.contains(name));
    return new Cursor(path, kept, key, backwards).encode();
  }
}
