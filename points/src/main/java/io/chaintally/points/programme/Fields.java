package io.chaintally.points.programme;

import io.chaintally.schemas.Failure;
import java.math.BigDecimal;
import java.util.function.Function;

/** Named values from a YAML mapping or a CSV row. Reading one that is absent is a failure. */
interface Fields {
  boolean has(String key);

  /** The parser throws {@link IllegalArgumentException} to say what it expects. */
  <T> T parsed(String key, Function<String, T> parser);

  BigDecimal decimal(String key);

  /** In seconds since 1970. */
  long time(String key);

  /** It names the file and the line. */
  Failure failure(String cause, String remedy);

  default String text(String key) {
    return parsed(key, Function.identity());
  }

  default long time(String key, long absent) {
    return has(key) ? time(key) : absent;
  }
}
