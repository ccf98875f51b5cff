package io.chaintally.app.cli;

import io.chaintally.app.testing.Chaintally.Outcome;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import picocli.CommandLine;

/** Runs a command in the test's own process, which is many times faster than starting one. */
public final class InProcess {
  private InProcess() {}

  public static Outcome run(List<?> words) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.configure(new CommandLine(Main.class), option -> null)
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(words.stream().map(Object::toString).toArray(String[]::new));
    return new Outcome(status, out.toString(), err.toString());
  }
}
