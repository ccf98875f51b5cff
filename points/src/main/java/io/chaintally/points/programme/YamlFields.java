package io.chaintally.points.programme;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Longs;
import io.chaintally.files.Dates;
import io.chaintally.schemas.Failure;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A mapping whose keys are all known.
 *
 * @param what how messages call it
 */
record YamlFields(Yaml mapping, String what, Map<String, Yaml> values) implements Fields {
  private static final Pattern DECIMAL =
      Pattern.compile(
          "([-+]?(?:\\d{1,60}(?:\\.\\d{0,60})?|\\.\\d{1,60})(?:[eE][-+]?\\d\\d?)?) ?(%)?");
  private static final Pattern LENGTH =
      Pattern.compile("(?i)(\\d{1,6}) ?(s|seconds?|m|min|minutes?|h|hours?|d|days?|w|weeks?)");
  private static final ImmutableMap<Character, Long> SECONDS =
      ImmutableMap.of('s', 1L, 'm', 60L, 'h', 3_600L, 'd', 86_400L, 'w', 604_800L);
  private static final Instant LAST_TIME = Instant.parse("2200-01-01T00:00:00Z");

  @Override
  public boolean has(String key) {
    return values.containsKey(key);
  }

  Yaml get(String key) {
    Yaml value = values.get(key);
    if (value == null) {
      throw failure("%s has no %s".formatted(what, key), "Add it");
    }
    return value;
  }

  /** None if the key is absent. */
  List<Yaml> items(String key) {
    return has(key) ? get(key).items() : List.of();
  }

  @Override
  public <T> T parsed(String key, Function<String, T> parser) {
    return get(key).parsed(key, parser);
  }

  @Override
  public BigDecimal decimal(String key) {
    return parsed(key, YamlFields::number);
  }

  BigDecimal atLeast(String key, BigDecimal least) {
    return parsed(
        key,
        text -> {
          BigDecimal value = number(text);
          checkArgument(value.compareTo(least) >= 0, "it must be at least %s", least);
          return value;
        });
  }

  long whole(String key, long least, long most) {
    return parsed(
        key,
        text -> {
          Long value = Longs.tryParse(text);
          if (value == null || value < least || value > most) {
            throw new IllegalArgumentException(
                "it must be a whole number from %d to %d".formatted(least, most));
          }
          return value;
        });
  }

  /** False if the key is absent. */
  boolean flag(String key) {
    return has(key)
        && parsed(
            key,
            text -> {
              checkArgument(text.matches("(?i)true|yes|false|no"), "it must be true or false");
              return text.matches("(?i)true|yes");
            });
  }

  /** A length of time. */
  long seconds(String key) {
    return parsed(
        key,
        text -> {
          Matcher parts = LENGTH.matcher(text);
          checkArgument(
              parts.matches() && Long.parseLong(parts.group(1)) > 0,
              "a length of time is written like 30m, 12h or 1d");
          char unit = Character.toLowerCase(parts.group(2).charAt(0));
          return Long.parseLong(parts.group(1)) * requireNonNull(SECONDS.get(unit));
        });
  }

  @Override
  public long time(String key) {
    return parsed(key, YamlFields::second);
  }

  /** From the two keys, each of which may be absent. It must share some time with the outer one. */
  Span span(String fromKey, String toKey, Span outer) {
    Span span = new Span(time(fromKey, Span.ALWAYS), time(toKey, Span.NEVER));
    if (span.isEmpty()) {
      throw get(toKey).failure("%s is not after %s".formatted(toKey, fromKey), "Correct one");
    }
    if (span.within(outer).isEmpty()) {
      throw failure(what + " lies outside the time in which it could count", "Correct its dates");
    }
    return span.within(outer);
  }

  /** Refuses keys that would have no effect. */
  void refuse(String unless, String... keys) {
    for (String key : keys) {
      if (has(key)) {
        throw get(key)
            .failure("%s counts only %s".formatted(key, unless), "Add that, or remove it");
      }
    }
  }

  @Override
  public Failure failure(String cause, String remedy) {
    return mapping.failure(cause, remedy);
  }

  private static BigDecimal number(String text) {
    Matcher parts = DECIMAL.matcher(text);
    checkArgument(parts.matches(), "a number is written like 1234.5, with a point and no groups");
    return new BigDecimal(parts.group(1)).movePointLeft(parts.group(2) == null ? 0 : 2);
  }

  private static long second(String text) {
    // A bare number may be meant as a height.
    Instant time = text.matches("\\d{1,9}") ? null : Dates.certain(text);
    if (time == null) {
      throw new IllegalArgumentException(
          "a time is written like 2026-01-31 or 2026-01-31T12:00:00Z");
    }
    checkArgument(time.getNano() == 0, "blocks are timed in whole seconds");
    checkArgument(
        !time.isBefore(Instant.EPOCH) && time.isBefore(LAST_TIME), "years are from 1970 to 2199");
    return time.getEpochSecond();
  }
}
