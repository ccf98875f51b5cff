package io.chaintally.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.files.Text;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import picocli.CommandLine;

/** Reads the wallet's commands from a terminal, or from a script on standard input. */
final class WalletShell {
  static final List<String> OWN_COMMANDS = List.of("help", "exit", "quit");

  private final WalletDesk desk;
  private final PrintWriter out;

  // An apostrophe belongs to a description.
  private final DefaultParser parser = new DefaultParser().quoteChars(new char[] {'"'});

  WalletShell(WalletDesk desk, PrintWriter out) {
    this.desk = desk;
    this.out = out;
  }

  int run() throws IOException {
    desk.choose(WalletVisit.completed(desk.chosen(), desk.book().settings()));
    try (Terminal terminal =
        TerminalBuilder.builder()
            .system(true)
            .dumb(true)
            .encoding(UTF_8)
            .graphemeCluster(false)
            .build()) {
      if (!terminal.getType().startsWith(Terminal.TYPE_DUMB)) {
        converse(terminal);
        return WalletAction.DONE;
      }
    }
    return script();
  }

  /** Stops at the first command that fails. */
  private int script() throws IOException {
    BufferedReader lines = Text.reader(System.in);
    for (String line = lines.readLine(); line != null && !isExit(line); line = lines.readLine()) {
      int status = execute(line);
      if (status != WalletAction.DONE) {
        return status;
      }
    }
    return WalletAction.DONE;
  }

  private void converse(Terminal terminal) throws IOException {
    WalletCompletion completion = new WalletCompletion(desk, commands().getCommandSpec());
    LineReader reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(parser)
            .completer(completion)
            .completionMatcher(completion.matcher())
            .variable(LineReader.HISTORY_FILE, desk.book().historyFile())
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .option(LineReader.Option.INSERT_TAB, false)
            .build();
    Thread shell = Thread.currentThread();
    terminal.handle(Terminal.Signal.INT, signal -> shell.interrupt());
    out.println("Type `help` for the commands. Tab completes, and Ctrl-D leaves.");
    out.flush();
    desk.startPrefetching();
    while (true) {
      desk.prefetch();
      try {
        String line = reader.readLine(requireNonNullElse(desk.chosen().network(), "wallet") + "> ");
        if (isExit(line)) {
          return;
        }
        execute(line);
      } catch (UserInterruptException e) {
        // Ctrl-C drops the line.
      } catch (EndOfFileException e) {
        return;
      } finally {
        // Ctrl-C stops one command.
        Thread.interrupted();
      }
    }
  }

  private static boolean isExit(String line) {
    return line.strip().matches("(?i)exit|quit");
  }

  @CanIgnoreReturnValue
  private int execute(String line) {
    String text = line.strip();
    if (text.isEmpty() || text.startsWith("#")) {
      return WalletAction.DONE;
    }
    List<String> words = new ArrayList<>(parser.parse(text, text.length()).words());
    if (words.get(0).equalsIgnoreCase("help")) {
      words.remove(0);
      words.add("--help");
    }
    int status = commands().execute(words.toArray(String[]::new));
    out.flush();
    return status;
  }

  /** New for each line, so that no option of one is left for the next. */
  private CommandLine commands() {
    CommandLine line = new CommandLine(new WalletCommand(desk));
    line.getCommandSpec().mixinStandardHelpOptions(true);
    line.getSubcommands()
        .values()
        .forEach(one -> one.getCommandSpec().mixinStandardHelpOptions(true));
    return Main.reporting(Main.configure(line, option -> null))
        .registerConverter(Path.class, WalletShell::path)
        .setSubcommandsCaseInsensitive(true)
        .setUsageHelpWidth(100)
        .setOut(out);
  }

  /** No other shell has read the line. */
  private static Path path(String text) {
    return text.startsWith("~/")
        ? Path.of(System.getProperty("user.home"), text.substring(2))
        : Path.of(text);
  }
}
