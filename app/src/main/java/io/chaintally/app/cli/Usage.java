package io.chaintally.app.cli;

import java.util.function.Supplier;

/** Options that parse and still make no sense. It ends the program as any bad usage does. */
final class Usage extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Usage(String message) {
    super(message);
  }

  /** Takes a refused argument for bad usage. */
  static <T> T of(Supplier<T> reader) {
    try {
      return reader.get();
    } catch (IllegalArgumentException e) {
      throw new Usage(String.valueOf(e.getMessage()));
    }
  }

  static void check(boolean holds, String message) {
    if (!holds) {
      throw new Usage(message);
    }
  }
}
