package io.chaintally.files;

import static java.lang.Integer.parseInt;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a date, with or without a time, with the day before the month (the first custom) and after
 * it. A time without an offset is in UTC.
 */
public final class Dates {
  private static final String TIME =
      "(?:(?:T|,? +)(?<hour>\\d{1,2}):(?<minute>\\d\\d)"
          + "(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)? ?(?<half>AM|PM)?)?"
          + " ?(?:Z|UTC|GMT)?(?<offset>[-+]\\d\\d(?::?\\d\\d)?)?";
  private static final Pattern YEAR_FIRST =
      Pattern.compile("(?<year>\\d{4})([-/.])(?<month>\\d\\d?)\\2(?<day>\\d\\d?)" + TIME);
  private static final Pattern PACKED =
      Pattern.compile("(?<year>20\\d\\d)(?<month>\\d\\d)(?<day>\\d\\d)" + TIME);
  private static final Pattern DOTTED =
      Pattern.compile("(?<day>\\d\\d?)\\. ?(?<month>\\d\\d?)\\. ?(?<year>\\d{4})" + TIME);
  private static final Pattern DAY_THEN_NAME =
      Pattern.compile("(?<day>\\d\\d?)\\.?[- ](?<month>[A-Z]{3,9})[.,]?[- ](?<year>\\d{4})" + TIME);
  private static final Pattern NAME_THEN_DAY =
      Pattern.compile("(?<month>[A-Z]{3,9})\\.?[- ](?<day>\\d\\d?),?[- ](?<year>\\d{4})" + TIME);
  private static final Pattern EITHER_ORDER =
      Pattern.compile("(?<day>\\d\\d?)([-/])(?<month>\\d\\d?)\\2(?<year>\\d{4})" + TIME);
  private static final Pattern[] ONE_ORDER = {
    YEAR_FIRST, PACKED, DOTTED, DAY_THEN_NAME, NAME_THEN_DAY
  };

  /** Seconds or milliseconds, in the years 2001 to 2096. */
  private static final Pattern UNIX = Pattern.compile("[1-3]\\d{9}(\\d{3})?");

  private Dates() {}

  /** One that stands alone. Null unless it can be read in just one way. */
  public static @Nullable Instant certain(String text) {
    OffsetDateTime time = read(text).certain();
    return time == null ? null : time.toInstant();
  }

  static Spelling<OffsetDateTime> read(String cell) {
    String text = cell.toUpperCase(Locale.ROOT);
    for (Pattern pattern : ONE_ORDER) {
      Matcher parts = pattern.matcher(text);
      if (parts.matches()) {
        return Spelling.plain(read(parts, "day", "month"));
      }
    }
    Matcher parts = EITHER_ORDER.matcher(text);
    if (parts.matches()) {
      return new Spelling<>(read(parts, "day", "month"), read(parts, "month", "day"));
    }
    if (UNIX.matcher(text).matches()) {
      long millis = Long.parseLong(text) * (text.length() == 10 ? 1000 : 1);
      return Spelling.plain(Instant.ofEpochMilli(millis).atOffset(ZoneOffset.UTC));
    }
    return Spelling.plain(null);
  }

  static String complaint(String text) {
    // Spreadsheets do not agree on the day that they count from.
    return text.matches("\\d{5}([.,]\\d+)?")
        ? "which looks like a spreadsheet's number for a date. Format the column as 2026-01-31"
        : "which is not a date. Write it like 2026-01-31 or 2026-01-31T12:00:00Z";
  }

  private static @Nullable OffsetDateTime read(Matcher parts, String day, String month) {
    try {
      String offset = parts.group("offset");
      return OffsetDateTime.of(
          LocalDate.of(
              parseInt(parts.group("year")), month(parts.group(month)), parseInt(parts.group(day))),
          time(parts),
          offset == null ? ZoneOffset.UTC : ZoneOffset.of(offset));
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static Month month(String text) {
    for (Month month : Month.values()) {
      if (month.name().startsWith(text)) {
        return month;
      }
    }
    return Month.of(Character.isDigit(text.charAt(0)) ? parseInt(text) : 0);
  }

  private static LocalTime time(Matcher parts) {
    if (parts.group("hour") == null) {
      return LocalTime.MIDNIGHT;
    }
    int hour = parseInt(parts.group("hour"));
    String half = parts.group("half");
    if (half != null) {
      if (hour > 12) {
        throw new DateTimeException("AM or PM after a 24-hour time");
      }
      hour = hour % 12 + (half.equals("PM") ? 12 : 0);
    }
    String second = parts.group("second");
    String fraction = parts.group("fraction");
    return LocalTime.of(
        hour,
        parseInt(parts.group("minute")),
        second == null ? 0 : parseInt(second),
        fraction == null ? 0 : parseInt((fraction + "00000000").substring(0, 9)));
  }
}
