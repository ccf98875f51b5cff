package io.chaintally.api.live;

import com.google.common.base.Splitter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a listener has come: all up to a position, and perhaps a part of the step after it.
 *
 * @param position 0 before the first commit, whatever the epoch
 */
record EventId(long epoch, long position, @Nullable Part part) {
  /**
   * The first events of a step.
   *
   * @param filter the fingerprint of the filter, without which the count means nothing
   */
  record Part(long target, long sent, long filter) {}

  static EventId at(long epoch, long position) {
    return new EventId(epoch, position, null);
  }

  static EventId parse(String text) {
    if (!text.matches("\\d{1,18}-\\d{1,18}((-\\d{1,18}){3})?")) {
      throw new IllegalArgumentException("pass the id of an event of this stream");
    }
    List<Long> numbers = Splitter.on('-').splitToStream(text).map(Long::valueOf).toList();
    return new EventId(
        numbers.get(0),
        numbers.get(1),
        numbers.size() == 2 ? null : new Part(numbers.get(2), numbers.get(3), numbers.get(4)));
  }

  @Override
  public String toString() {
    String whole = epoch + "-" + position;
    return part == null ? whole : whole + "-" + part.target + "-" + part.sent + "-" + part.filter;
  }
}
