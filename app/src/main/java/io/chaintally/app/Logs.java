package io.chaintally.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.Encoder;
import java.nio.file.Path;
import java.util.List;
import net.logstash.logback.encoder.LogstashEncoder;
import net.logstash.logback.fieldnames.LogstashFieldNames;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Where the log goes, and in which form. Until it is set up, logback.xml holds. */
public final class Logs {
  public enum Format {
    TEXT,
    JSON
  }

  private static final String MESSAGE = "%replace(%msg){'\\p{Cc}+', ' '}%n";
  private static final String BRIEF = "%d{HH:mm:ss} " + MESSAGE + "%nopex";
  static final String FULL =
      "%d{ISO8601} %-5level %logger{30} "
          + MESSAGE
          + "%replace(%ex){'[\\p{Cc}&&[^\\n\\t]]+', ' '}%nopex";

  private static volatile Format format = Format.TEXT;

  private Logs() {}

  /**
   * Replaces whatever was set up before.
   *
   * @param level of Chaintally's own lines: libraries give only warnings and errors
   * @param folder for the log file, which then takes libraries' lines off the terminal
   */
  public static void setUp(Format format, org.slf4j.event.Level level, @Nullable Path folder) {
    Logs.format = format;
    Logger root = context().getLogger(Logger.ROOT_LOGGER_NAME);
    Logger own = context().getLogger("io.chaintally");
    root.detachAndStopAllAppenders();
    own.detachAndStopAllAppenders();
    own.setLevel(Level.convertAnSLF4JLevel(level));
    root.setLevel(level == org.slf4j.event.Level.ERROR ? Level.ERROR : Level.WARN);

    ConsoleAppender<ILoggingEvent> terminal = new ConsoleAppender<>();
    terminal.setContext(context());
    terminal.setTarget("System.err");
    terminal.setEncoder(encoder(folder == null ? FULL : BRIEF));
    terminal.start();
    if (folder == null) {
      root.addAppender(terminal);
    } else {
      own.addAppender(terminal);
      LogFile.attach(folder);
    }
  }

  /** If so, whatever else goes to standard error should go through a logger too. */
  public static boolean areJson() {
    return format == Format.JSON;
  }

  static LoggerContext context() {
    return (LoggerContext) LoggerFactory.getILoggerFactory();
  }

  static Encoder<ILoggingEvent> encoder(String textPattern) {
    Encoder<ILoggingEvent> encoder = areJson() ? json() : text(textPattern);
    encoder.setContext(context());
    encoder.start();
    return encoder;
  }

  private static PatternLayoutEncoder text(String pattern) {
    PatternLayoutEncoder encoder = new PatternLayoutEncoder();
    encoder.setPattern(pattern);
    encoder.setCharset(UTF_8);
    return encoder;
  }

  private static LogstashEncoder json() {
    LogstashFieldNames names = new LogstashFieldNames();
    names.setTimestamp("time");
    names.setLogger("logger");
    names.setStackTrace("stackTrace");
    names.setVersion(null);
    names.setLevelValue(null);
    names.setThread(null);
    LogstashEncoder encoder = new LogstashEncoder();
    encoder.setFieldNames(names);
    encoder.setTimeZone("UTC");
    encoder.setIncludeMdcKeyNames(List.of("network", "stage"));
    // Kafka brings Jackson modules that are of no use here.
    encoder.setFindAndRegisterJacksonModules(false);
    return encoder;
  }
}
