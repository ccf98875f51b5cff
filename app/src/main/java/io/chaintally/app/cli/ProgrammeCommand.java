package io.chaintally.app.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.FormatMethod;
import io.chaintally.app.points.Batches;
import io.chaintally.chains.Moment;
import io.chaintally.files.Text;
import io.chaintally.points.Horizon;
import io.chaintally.points.Records;
import io.chaintally.points.Sources;
import io.chaintally.points.programme.Programme;
import io.chaintally.points.programme.Span;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A points command that reads a programme's file. The folder may be in use. */
abstract class ProgrammeCommand extends StoreCommand {
  @Parameters(index = "0", paramLabel = "FILE", description = "The programme, as YAML.")
  private Path file = Path.of("");

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Count points up to this date or time, in UTC.")
  private @Nullable Moment until;

  abstract void operate(Programme programme, Records records) throws IOException;

  @Override
  final void operate() throws Exception {
    Usage.check(!(until instanceof Moment.Height), "--until takes a date or a time, not a height");
    Records records = Batches.records(clickHouseOnly(true), Clock.systemUTC());
    operate(records.read(file), records);
  }

  /** A time after the programme's end stands for that end. */
  final @Nullable Long until(Programme programme) {
    return until instanceof Moment.Time time
        ? Math.min(time.value().getEpochSecond(), programme.span().to())
        : null;
  }

  /**
   * Up to the time that was asked for, or the end. While the programme runs, as far as is final.
   */
  final Sources sources(Programme programme, Records records) {
    Long wanted = until(programme);
    long end = programme.span().to();
    if (wanted == null && end > records.now()) {
      wanted = Horizon.of(programme, records);
      if (wanted <= programme.span().from()) {
        // The sources then tell which of them has not reached the start.
        wanted = programme.span().from() + 1;
      } else if (wanted < end) {
        note(
            "%s has not ended. These are its points up to %s, where its final blocks or its prices end.",
            programme.name(), Span.text(wanted));
      }
    }
    return new Sources(programme, records, requireNonNullElse(wanted, end));
  }

  final PrintWriter out() {
    return commandLine().getOut();
  }

  /** A remark beside the answer, on standard error. */
  @FormatMethod
  final void note(String format, Object... values) {
    commandLine().getErr().println(Text.harmless(String.format(Locale.ROOT, format, values)));
    commandLine().getErr().flush();
  }

  final void noteIfUnheld(String source, long addresses) {
    if (addresses == 0) {
      note("Nobody has held %s. If somebody should have, check its token and events.", source);
    }
  }
}
