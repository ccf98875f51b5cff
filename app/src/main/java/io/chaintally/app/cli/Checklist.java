package io.chaintally.app.cli;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.api.Report;
import io.chaintally.app.Trouble;
import io.chaintally.files.Text;
import io.chaintally.ingest.Finding;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Prints findings as they come, one a line. */
final class Checklist {
  private final PrintWriter out;
  private boolean failed;

  Checklist(PrintWriter out) {
    this.out = out;
  }

  boolean hasFailed() {
    return failed;
  }

  void add(Finding finding) {
    failed |= finding.level() == Finding.Level.FAIL;
    String level = finding.level().name();
    out.printf(
        "%-5s %s: %s%n",
        finding.level() == Finding.Level.OK ? level.toLowerCase(Locale.ROOT) : level,
        finding.subject(),
        Text.harmless(Report.publishable(finding.text())));
    out.flush();
  }

  /** Runs a check that returns what it found, or throws. Returns whether it passed. */
  @CanIgnoreReturnValue
  boolean check(String subject, String remedy, Callable<String> check) {
    String found = attempt(subject, remedy, check);
    if (found != null) {
      add(Finding.ok(subject, found));
    }
    return found != null;
  }

  /**
   * Runs a step that gets a line only if it fails, and then returns null.
   *
   * @param remedy for an error that brings none
   */
  <T> @Nullable T attempt(String subject, String remedy, Callable<T> step) {
    try {
      return step.call();
    } catch (Exception e) {
      add(Finding.fail(subject, explain(e, remedy)));
      return null;
    }
  }

  static String explain(Exception error, String remedy) {
    if (error instanceof Usage) {
      return error.getMessage() + ".";
    }
    return (Trouble.explain(error) + (Trouble.asFailure(error) == null ? " " + remedy : ""))
        .strip();
  }
}
