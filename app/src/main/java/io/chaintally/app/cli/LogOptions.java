package io.chaintally.app.cli;

import io.chaintally.app.Logs;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import picocli.CommandLine.Option;

/** How a long-running command logs. */
final class LogOptions {
  @Option(
      names = "--log-format",
      paramLabel = "FORMAT",
      description = "text (the default), or json: one object a line.")
  private Logs.Format format = Logs.Format.TEXT;

  @Option(
      names = "--log-level",
      paramLabel = "LEVEL",
      description = "error, warn, info (the default), debug or trace.")
  private Level level = Level.INFO;

  /** Sets up the terminal and, given a folder, the log file. A later call replaces this one. */
  void apply(@Nullable Path folder) {
    Logs.setUp(format, level, folder);
  }
}
