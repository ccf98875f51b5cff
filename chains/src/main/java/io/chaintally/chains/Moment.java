package io.chaintally.chains;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** A place on a chain as users name it: by height or by time. */
public sealed interface Moment {
  record Height(long value) implements Moment {
    @Override
    public String toString() {
      return Long.toString(value);
    }
  }

  record Time(Instant value) implements Moment {
    private static final DateTimeFormatter FORMAT =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendPattern("['T'HH:mm[:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .appendPattern("][XXX]]")
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    @Override
    public String toString() {
      return value.toString();
    }
  }

  /** A bare date is the start of that day, and a time without an offset is in UTC. */
  static Moment parse(String text) {
    String value = text.strip();
    if (value.matches("[0-9]{1,18}")) {
      return new Height(Long.parseLong(value));
    }
    try {
      // An offset's plus sign arrives as a space when a URL leaves it unescaped.
      String time = value.replaceFirst("^(.{10}) ", "$1T").replace(' ', '+');
      return new Time(OffsetDateTime.parse(time, Time.FORMAT).toInstant());
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "expected a height, a date such as 2026-01-31, or a time such as 2026-01-31T12:00:00Z",
          e);
    }
  }
}
