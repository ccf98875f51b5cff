package io.chaintally.api;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The items of one page, in the list's order, and the cursors to the pages on either side. */
public record Window<T>(List<T> items, @Nullable String next, @Nullable String previous) {

  /**
   * Cuts the page out.
   *
   * @param found the items beyond the request's cursor, nearest first, and more than its limit if
   *     there are that many
   */
  public static <T> Window<T> of(
      Parameters request, List<T> found, Function<T, List<String>> keyOf) {
    Cursor cursor = request.cursor();
    boolean backwards = cursor != null && cursor.backwards();
    boolean more = found.size() > request.limit();
    List<T> items = more ? found.subList(0, request.limit()) : found;
    items = backwards ? Lists.reverse(items) : items;
    if (items.isEmpty()) {
      return new Window<>(items, null, null);
    }
    return new Window<>(
        items,
        more || backwards
            ? request.cursorAt(keyOf.apply(items.get(items.size() - 1)), false)
            : null,
        (backwards ? more : cursor != null)
            ? request.cursorAt(keyOf.apply(items.get(0)), true)
            : null);
  }

  public Envelope answer(Reading reading, List<?> data) {
    return reading.answer(data).with("next", next).with("previous", previous);
  }
}
