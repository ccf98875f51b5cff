package io.chaintally.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import io.chaintally.app.Logs;
import io.chaintally.app.Trouble;
import io.chaintally.chains.Moment;
import io.chaintally.files.Text;
import io.chaintally.prices.Pair;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

@Command(
    name = "chaintally",
    description = "Who holds what, at any block.",
    footer = {
      "",
      "Any option can come from a variable instead: --rpc-rate from CHAINTALLY_RPC_RATE."
    },
    mixinStandardHelpOptions = true,
    version = "chaintally 0.1.0-SNAPSHOT",
    scope = ScopeType.INHERIT,
    sortOptions = false,
    usageHelpWidth = 100,
    subcommands = {
      DemoCommand.class,
      RunCommand.class,
      StageCommand.IngestOnly.class,
      StageCommand.TopologyOnly.class,
      StageCommand.SinkOnly.class,
      StageCommand.ApiOnly.class,
      CheckCommand.class,
      StatusCommand.class,
      TokensCommand.class,
      HoldersCommand.class,
      BalanceCommand.class,
      StakeCommand.class,
      PointsCommand.class,
      VerifyCommand.class,
      SqlCommand.class,
      NftCommand.class,
      PricesCommand.class,
      WalletCommand.class,
      DbCommand.class
    })
public final class Main {
  private static final int FAILED = 1;
  private static final int BAD_USAGE = 2;

  private Main() {}

  public static void main(String[] arguments) {
    CommandLine commandLine = reporting(configure(new CommandLine(new Main()), Main::fromVariable));
    // UTF-8 whatever the locale, which is often unset in containers.
    commandLine.setOut(new PrintWriter(System.out, false, UTF_8));
    int status = commandLine.execute(arguments);
    commandLine.getOut().flush();
    System.exit(status);
  }

  static CommandLine configure(CommandLine commandLine, IDefaultValueProvider variables) {
    return commandLine
        .registerConverter(Moment.class, text -> converted(text, Moment::parse))
        .registerConverter(Pair.class, text -> converted(text, Pair::parse))
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setDefaultValueProvider(variables);
  }

  /** Errors become one line and an exit code. */
  static CommandLine reporting(CommandLine commandLine) {
    return commandLine
        .setParameterExceptionHandler(Main::badUsage)
        .setExecutionExceptionHandler(Main::failed);
  }

  private static @Nullable String fromVariable(ArgSpec argument) {
    if (!(argument instanceof OptionSpec option) || option.usageHelp() || option.versionHelp()) {
      return null;
    }
    String name = option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
    return Strings.emptyToNull(System.getenv("CHAINTALLY_" + name));
  }

  static <T> T converted(String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  private static int badUsage(ParameterException error, String[] arguments) {
    CommandLine command = error.getCommandLine();
    if (arguments.length == 0) {
      command.usage(command.getErr());
      return BAD_USAGE;
    }
    String cause = String.valueOf(error.getMessage());
    String remedy = "See %s --help.".formatted(command.getCommandSpec().qualifiedName());
    if (error instanceof UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      // The rest could be a URL with a key in it.
      cause =
          "Unknown argument " + unmatched.getUnmatched().get(0).replaceFirst("(=|://).*", "$1...");
      if (!unmatched.getSuggestions().isEmpty()) {
        remedy = "Did you mean " + String.join(" or ", unmatched.getSuggestions()) + "?";
      }
    }
    report(command, cause + ". " + remedy);
    return BAD_USAGE;
  }

  private static int failed(Exception error, CommandLine command, CommandLine.ParseResult parsed) {
    if (error instanceof Usage) {
      return badUsage(
          new ParameterException(command, error.getMessage()),
          parsed.originalArgs().toArray(String[]::new));
    }
    if (Trouble.asFailure(error) == null) {
      // Under the root logger's name, so that it stays off the terminal if there is a log file.
      LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME).error("Stopped by an error", error);
    }
    report(command, Trouble.explain(error));
    return FAILED;
  }

  private static void report(CommandLine command, String message) {
    if (Logs.areJson()) {
      LoggerFactory.getLogger(Main.class).error(message);
      return;
    }
    command
        .getErr()
        .println(
            "chaintally: " + Text.harmless(CharMatcher.anyOf("\r\n").collapseFrom(message, ' ')));
    command.getErr().flush();
  }
}
