package io.chaintally.api;

import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A page of a query's rows, found by key so that it costs the same however deep it lies. */
public record Page(Window<Row> window) {

  /** An expression that the rows ascend by, and its ClickHouse type. */
  public record Key(String expression, String type) {
    public static Key text(String column) {
      return new Key(column, "String");
    }

    public static Key descending(String column) {
      return new Key("-toInt64(" + column + ")", "Int64");
    }
  }

  public static Page of(
      Reading reading, Parameters request, String sql, Map<String, Object> values, Key... keys) {
    Cursor cursor = request.cursor();
    boolean backwards = cursor != null && cursor.backwards();
    Map<String, Object> bound = new HashMap<>(values);
    String condition = cursor == null ? "true" : beyond(cursor, keys, bound);
    int limit = request.limit();
    List<Row> found =
        reading.rows(
            "SELECT *, [%s] AS page_key FROM (%s) WHERE %s ORDER BY %s LIMIT %d"
                .formatted(
                    each(keys, "toString(%s)"),
                    sql,
                    condition,
                    each(keys, backwards ? "%s DESC" : "%s"),
                    limit + 1),
            bound);
    return new Page(Window.of(request, found, row -> row.texts("page_key")));
  }

  public List<Row> rows() {
    return window.items();
  }

  public Envelope answer(Reading reading, List<?> data) {
    return window.answer(reading, data);
  }

  private static String beyond(Cursor cursor, Key[] keys, Map<String, Object> bound) {
    if (cursor.key().size() != keys.length) {
      throw Cursor.invalid();
    }
    List<String> placeholders = new ArrayList<>();
    for (int i = 0; i < keys.length; i++) {
      String value = cursor.key().get(i);
      if (keys[i].type().equals("Int64") && Longs.tryParse(value) == null) {
        throw Cursor.invalid();
      }
      placeholders.add("{key%d:%s}".formatted(i, keys[i].type()));
      bound.put("key" + i, value);
    }
    return "(%s) %s (%s)"
        .formatted(
            each(keys, "%s"), cursor.backwards() ? "<" : ">", String.join(", ", placeholders));
  }

  private static String each(Key[] keys, String template) {
    return Stream.of(keys)
        .map(key -> template.replace("%s", key.expression()))
        .collect(Collectors.joining(", "));
  }
}
