package io.chaintally.app.cli;

import com.google.common.collect.Lists;
import io.chaintally.app.DataFolder;
import io.chaintally.app.Instance;
import io.chaintally.app.LogFile;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.embedded.Ports;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

@Command(name = "run", description = "Run everything, following real nodes.")
final class RunCommand implements Callable<Integer> {
  static final String DEFAULT_DATA = "chaintally-data";

  @Mixin private final NetworkOptions network = new NetworkOptions();

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "These options as YAML, for one network or several.")
  private @Nullable Path config;

  @Option(names = "--exit-when-done", description = "Exit at --to, or on reaching the node's head.")
  private boolean exitWhenDone;

  @Option(names = "--data", paramLabel = "DIR", description = "Default: ${DEFAULT-VALUE}.")
  private Path data = Path.of(DEFAULT_DATA);

  @Mixin private final PortOptions portOptions = new PortOptions();

  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  @Override
  public Integer call() throws Exception {
    List<RunCommand> runs = config == null ? List.of(this) : fromFile(config);
    runs.forEach(run -> run.network.checkUsage());
    // What is not a network's own option is the same in all of them.
    runs.get(0).start(Lists.transform(runs, run -> run.network), spec.commandLine().getOut());
    return 0;
  }

  private void start(List<NetworkOptions> networks, PrintWriter out) throws Exception {
    CompletableFuture<Void> stop = StopSignal.listen();
    try (DataFolder folder = DataFolder.open(data)) {
      Ports ports = portOptions.pick();
      LogFile.attach(data);
      List<NetworkPlan> plans =
          networks.stream().map(each -> each.plan(folder.networks())).toList();
      new Instance(folder, ports, plans)
          .run(
              exitWhenDone,
              stop,
              endpoints -> new Welcome(out, endpoints, data).print(plans, "TOKEN"));
    }
  }

  /** This command once for each of the file's networks, with the file's values as further flags. */
  private List<RunCommand> fromFile(Path file) throws Exception {
    List<RunCommand> runs = new ArrayList<>();
    ParseResult given = spec.commandLine().getParseResult();
    for (Map<OptionSpec, List<String>> values : ConfigFile.read(file, spec, network.network())) {
      List<String> arguments =
          new ArrayList<>(given.originalArgs().subList(1, given.originalArgs().size()));
      for (Map.Entry<OptionSpec, List<String>> entry : values.entrySet()) {
        OptionSpec option = entry.getKey();
        if (!given.hasMatchedOption(option)
            && spec.defaultValueProvider().defaultValue(option) == null) {
          entry.getValue().forEach(value -> arguments.add(option.longestName() + "=" + value));
        }
      }
      RunCommand run = new RunCommand();
      try {
        Main.configure(new CommandLine(run), spec.defaultValueProvider())
            .parseArgs(arguments.toArray(String[]::new));
      } catch (ParameterException e) {
        throw new Usage("In %s: %s".formatted(file, e.getMessage()));
      }
      runs.add(run);
    }
    return runs;
  }
}
