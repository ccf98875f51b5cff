package io.chaintally.ingest;

/**
 * The result of one check.
 *
 * @param text whole sentences, with the remedy or the consequence unless all is well
 */
public record Finding(Level level, String subject, String text) {
  public enum Level {
    OK,
    WARN,
    FAIL
  }

  public static Finding ok(String subject, String text) {
    return new Finding(Level.OK, subject, text);
  }

  public static Finding warn(String subject, String text) {
    return new Finding(Level.WARN, subject, text);
  }

  public static Finding fail(String subject, String text) {
    return new Finding(Level.FAIL, subject, text);
  }
}
