package io.chaintally.app.cli;

import com.google.common.collect.Lists;
import io.chaintally.api.Host;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that runs stages until it is stopped. All take the same options and the same file. */
abstract class ServeCommand implements Callable<Integer> {
  static final String DEFAULT_DATA = "chaintally-data";

  @Mixin final NetworkOptions network = new NetworkOptions();

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "These options as YAML, for one network or several.")
  private @Nullable Path config;

  @Option(names = "--exit-when-done", description = "Exit at --to, or on reaching the node's head.")
  boolean exitWhenDone;

  @Option(names = "--data", paramLabel = "DIR", description = "Default: ${DEFAULT-VALUE}.")
  Path data = Path.of(DEFAULT_DATA);

  @Option(
      names = "--max-lag",
      paramLabel = "SECONDS",
      description =
          "Not ready while a block waits longer to be indexed (default: ${DEFAULT-VALUE}).")
  private int maxLag = (int) Host.DEFAULT_MAX_LAG.toSeconds();

  @Option(
      names = "--points",
      paramLabel = "FILE",
      description =
          "Publish this programme's batches as they fall due. It repeats. Of the stages, the sink does it.")
  List<Path> programmes = new ArrayList<>();

  @Mixin final PortOptions ports = new PortOptions();
  @Mixin final ApiOptions api = new ApiOptions();
  @Mixin final ServiceOptions outside = new ServiceOptions();
  @Mixin final UpkeepOptions upkeep = new UpkeepOptions();
  @Mixin final PriceOptions prices = new PriceOptions();
  @Mixin final LogOptions log = new LogOptions();

  @Spec
  @SuppressWarnings("NullAway.Init")
  CommandSpec spec;

  /** Called on one of the commands that the file gives: only their networks' options differ. */
  abstract int serve(List<NetworkOptions> networks, PrintWriter out) throws Exception;

  @Override
  public Integer call() throws Exception {
    List<ServeCommand> commands =
        config == null
            ? List.of(this)
            : ConfigFile.expand(config, spec, network.network(), ServeCommand.class);
    commands.forEach(command -> command.network.checkUsage());
    Usage.check(commands.get(0).maxLag > 0, "--max-lag must be at least 1");
    commands.get(0).api.checkUsage();
    return commands
        .get(0)
        .serve(Lists.transform(commands, command -> command.network), spec.commandLine().getOut());
  }

  final Duration maxLag() {
    return Duration.ofSeconds(maxLag);
  }

  /** What a db command needs to find this store. Passwords are not among it. */
  final String dbOptions() {
    if (config != null) {
      return " --config " + Welcome.quoted(config.toString());
    }
    return outside.anyGiven()
        ? " --kafka ... --schema-registry ... --clickhouse ..."
        : " --data " + Welcome.quoted(data.toString());
  }
}
