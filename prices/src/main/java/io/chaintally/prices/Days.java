package io.chaintally.prices;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;

/** The days that can have a price, as users write and read them. */
public final class Days {
  /** No chain is older than Bitcoin, and a later year is a slip of the hand. */
  private static final LocalDate FIRST = LocalDate.of(2009, 1, 1);

  private static final LocalDate LAST = LocalDate.of(2099, 12, 31);
  private static final int RANGES_SHOWN = 5;

  private Days() {}

  /** Throws {@link IllegalArgumentException} with what is expected, as {@link #checked} does. */
  public static LocalDate parse(String text) {
    try {
      return checked(LocalDate.parse(text.strip()));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("expected a day such as 2026-01-31", e);
    }
  }

  static LocalDate checked(LocalDate day) {
    checkArgument(
        !day.isBefore(FIRST) && !day.isAfter(LAST), "expected a day from %s to %s", FIRST, LAST);
    return day;
  }

  /** Such as "2026-01-01 to 2026-01-09, 2026-01-11". It stays short. */
  public static String ranges(Collection<LocalDate> days) {
    List<String> ranges = new ArrayList<>();
    TreeSet<LocalDate> left = new TreeSet<>(days);
    while (!left.isEmpty() && ranges.size() < RANGES_SHOWN) {
      LocalDate first = left.first();
      LocalDate next = first;
      while (left.remove(next)) {
        next = next.plusDays(1);
      }
      LocalDate last = next.minusDays(1);
      ranges.add(first.equals(last) ? first.toString() : first + " to " + last);
    }
    return String.join(", ", ranges) + (left.isEmpty() ? "" : " and " + left.size() + " more");
  }
}
