package io.chaintally.api.points;

import com.google.common.primitives.Ints;
import io.chaintally.api.Cursor;
import io.chaintally.api.Parameters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A page of a list whose items are numbered from 1 without a gap: those from first to last. */
record Places(long first, long last, @Nullable String next, @Nullable String previous) {
  static Places of(Parameters request, long count, boolean descends) {
    Cursor cursor = request.cursor();
    long skipped = Math.min(request.number("from", 0, Long.MAX_VALUE, 0), count);
    long beyond = descends ? count + 1 - skipped : skipped;
    if (cursor != null) {
      Integer key = cursor.key().size() == 1 ? Ints.tryParse(cursor.key().get(0)) : null;
      if (key == null || key < 0) {
        throw Cursor.invalid();
      }
      beyond = key;
    }
    boolean rises = descends == (cursor != null && cursor.backwards());
    long first = rises ? beyond + 1 : Math.max(1, beyond - request.limit());
    long last = Math.min(count, rises ? beyond + request.limit() : beyond - 1);
    String lower =
        first > 1 && first <= last
            ? request.cursorAt(List.of(Long.toString(first)), !descends)
            : null;
    String higher =
        last < count && first <= last
            ? request.cursorAt(List.of(Long.toString(last)), descends)
            : null;
    return new Places(first, last, descends ? lower : higher, descends ? higher : lower);
  }
}
