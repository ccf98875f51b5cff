package io.chaintally.points.programme;

import java.time.Instant;

/** The seconds since 1970 from one up to, but not including, another. */
public record Span(long from, long to) {
  public static final long ALWAYS = Long.MIN_VALUE;
  public static final long NEVER = Long.MAX_VALUE;

  public static String text(long second) {
    return Instant.ofEpochSecond(second).toString();
  }

  public Span within(Span other) {
    return new Span(Math.max(from, other.from), Math.min(to, other.to));
  }

  public Span before(long time) {
    return new Span(from, Math.min(to, time));
  }

  public boolean isEmpty() {
    return to <= from;
  }
}
