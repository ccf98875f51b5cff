package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

@Command(
    name = "wallet",
    description = {
      "Keep a private book of your addresses and their transactions.",
      "Without a command, it opens a shell."
    },
    synopsisSubcommandLabel = "[COMMAND]",
    subcommands = {
      WalletSetup.Use.class,
      WalletNotes.Owned.class,
      WalletNotes.Foreign.class,
      WalletNotes.Unmark.class,
      WalletNotes.Describe.class,
      WalletNotes.Undescribe.class,
      WalletReports.OfNotes.class,
      WalletReports.OfBalance.class,
      WalletReports.OfAddresses.class,
      WalletReports.OfTransactions.class,
      WalletReports.OfNeighbours.class,
      WalletReports.OfTransaction.class,
      WalletReports.Export.class,
      WalletImports.Csv.class,
      WalletImports.Lightning.class,
      WalletImports.Copy.class,
      WalletSetup.Price.class,
      WalletSetup.Choose.class,
      WalletSetup.Refresh.class
    })
final class WalletCommand implements Callable<Integer> {
  @Option(
      names = "--book",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "Default: ~/.local/share/chaintally/wallet.db.")
  private @Nullable Path book;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "An index's data folder, running or not.")
  private @Nullable Path data;

  @Option(
      names = "--api",
      paramLabel = "URL",
      scope = ScopeType.INHERIT,
      description = "A running index, in place of --data.")
  private @Nullable String api;

  @Option(
      names = "--provider",
      paramLabel = "KIND=URL",
      scope = ScopeType.INHERIT,
      description =
          "For Bitcoin without an index: esplora=URL, electrum=tcp://HOST:PORT (or ssl://) or"
              + " blockchair=URL. It repeats. A provider learns your addresses.")
  private @Nullable List<String> providers;

  @Option(
      names = "--network",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      description = "Default: the one chosen with `use`, or the index's only one.")
  private @Nullable String network;

  @Option(
      names = "--offline",
      scope = ScopeType.INHERIT,
      description = "Answer from the cache, and ask nobody.")
  private boolean offline;

  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  /** Null unless this is a line of the shell. */
  private final @Nullable WalletDesk shell;

  WalletCommand() {
    shell = null;
  }

  WalletCommand(WalletDesk shell) {
    this.shell = shell;
  }

  @Override
  public Integer call() throws IOException {
    Usage.check(shell == null, "Name a command");
    try (WalletDesk desk = newDesk()) {
      return new WalletShell(desk, spec.commandLine().getOut()).run();
    }
  }

  /** Runs a command at the shell's desk, or at one of its own. */
  int perform(WalletAction action) throws IOException {
    Usage.check(shell == null || book == null, "A shell keeps its book: start another for --book");
    try (WalletDesk own = shell == null ? newDesk() : null;
        WalletVisit visit =
            new WalletVisit(
                own != null ? own : requireNonNull(shell), place(), offline, spec.commandLine())) {
      return action.run(visit);
    }
  }

  private WalletDesk newDesk() {
    return new WalletDesk(book != null ? book : usualBook(), place(), offline);
  }

  private WalletPlace place() {
    return new WalletPlace(
        network,
        data == null ? null : data.toAbsolutePath().normalize().toString(),
        api,
        requireNonNullElse(providers, List.of()));
  }

  private static Path usualBook() {
    String shared = System.getenv("XDG_DATA_HOME");
    String home = requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
    Path folder =
        Strings.isNullOrEmpty(shared) ? Path.of(home, ".local", "share") : Path.of(shared);
    return folder.resolve("chaintally").resolve("wallet.db");
  }
}
