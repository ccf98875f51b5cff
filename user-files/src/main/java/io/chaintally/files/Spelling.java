package io.chaintally.files;

import org.jspecify.annotations.Nullable;

/**
 * What a cell means under each of two customs, such as the decimal point and the decimal comma.
 * Null where it is not valid under that custom.
 */
record Spelling<T>(@Nullable T first, @Nullable T second) {
  /** The custom that a column follows, going by the cells that are valid under only one. */
  enum Custom {
    UNKNOWN,
    FIRST,
    SECOND,
    MIXED;

    Custom and(Custom other) {
      return this == UNKNOWN || this == other ? other : other == UNKNOWN ? this : MIXED;
    }
  }

  static <T> Spelling<T> plain(@Nullable T value) {
    return new Spelling<>(value, value);
  }

  Custom custom() {
    return (first == null) == (second == null)
        ? Custom.UNKNOWN
        : first == null ? Custom.SECOND : Custom.FIRST;
  }

  /** The value if it needs no custom, or null if it does or is not valid. */
  @Nullable T certain() {
    return first == null ? second : second == null || first.equals(second) ? first : null;
  }

  boolean isAmbiguous() {
    return first != null && second != null && !first.equals(second);
  }

  @Nullable T under(Custom custom) {
    return custom == Custom.FIRST ? first : custom == Custom.SECOND ? second : null;
  }
}
