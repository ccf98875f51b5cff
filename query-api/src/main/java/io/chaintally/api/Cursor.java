package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import com.google.common.io.BaseEncoding;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * A place in a list. It carries the first page's parameters, so a later page needs no others.
 *
 * @param key the row that the page lies next to
 * @param backwards whether the page lies before that row
 */
public record Cursor(
    String path, Map<String, String> parameters, List<String> key, boolean backwards) {
  private static final BaseEncoding ENCODING = BaseEncoding.base64Url().omitPadding();

  public Cursor {
    requireNonNull(path);
    parameters = Map.copyOf(parameters);
    key = List.copyOf(key);
  }

  public static Cursor parse(String text, String path) {
    try {
      Cursor cursor = Json.MAPPER.readValue(ENCODING.decode(text), Cursor.class);
      if (cursor != null && cursor.path().equalsIgnoreCase(path)) {
        return cursor;
      }
    } catch (IOException | IllegalArgumentException e) {
      throw invalid();
    }
    throw invalid();
  }

  public static Problem invalid() {
    return Problem.badParameter("cursor", "pass next or previous from a page of this same list");
  }

  public String encode() {
    return ENCODING.encode(Json.bytes(this));
  }
}
