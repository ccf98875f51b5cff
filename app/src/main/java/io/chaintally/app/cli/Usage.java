package io.chaintally.app.cli;

/** Options that parse and still make no sense. It ends the program as any bad usage does. */
final class Usage extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Usage(String message) {
    super(message);
  }

  static void check(boolean holds, String message) {
    if (!holds) {
      throw new Usage(message);
    }
  }
}
