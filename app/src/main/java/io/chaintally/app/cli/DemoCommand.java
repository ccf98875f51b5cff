package io.chaintally.app.cli;

import io.chaintally.api.Feature;
import io.chaintally.api.Host;
import io.chaintally.app.DataFolder;
import io.chaintally.app.Endpoints;
import io.chaintally.app.Instance;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.Pipeline;
import io.chaintally.app.Stage;
import io.chaintally.app.demo.DemoChains;
import io.chaintally.app.embedded.Ports;
import io.chaintally.chains.ChainFormat;
import io.chaintally.schemas.Failure;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "demo", description = "Run everything on simulated chains, with reorganisations.")
final class DemoCommand implements Callable<Integer> {
  static final String DEFAULT_DATA = "chaintally-demo";

  @Option(names = "--data", paramLabel = "DIR", description = "Default: ${DEFAULT-VALUE}.")
  private Path data = Path.of(DEFAULT_DATA);

  @Mixin private final PortOptions portOptions = new PortOptions();

  @Mixin private final ApiOptions api = new ApiOptions();

  @Mixin private final LogOptions log = new LogOptions();

  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  @Override
  public Integer call() throws Exception {
    api.checkUsage();
    CompletableFuture<Void> stop = StopSignal.listen();
    PrintWriter out = spec.commandLine().getOut();
    try (DataFolder folder = DataFolder.open(data)) {
      if (DataFolder.holdsData(data) && !DemoChains.isIn(data)) {
        throw new Failure(
            data + " holds a real network", "Give the demo its own folder with --data");
      }
      Ports ports = portOptions.pick();
      log.apply(data);
      out.println("These chains are simulated: their tokens, holders and stake are made up.");
      out.flush();
      Pipeline.Settings settings =
          new Pipeline.Settings(
              Stage.ALL,
              data.resolve("state"),
              new UpkeepOptions().diskReserve(),
              " --data " + Welcome.quoted(data.toString()));
      try (DemoChains chains = new DemoChains(data);
          Home home = Home.embedded(folder, ports);
          Instance instance = new Instance(home.services(), settings, Host.DEFAULT_MAX_LAG, stop)) {
        home.serve(instance, api.settings(instance, List.of(chains.programme().file())));
        List<NetworkPlan> plans = chains.plans(folder);
        Endpoints endpoints = home.start(instance, plans, Map.of());
        instance.run(
            false,
            () -> {
              chains.startMining();
              chains.programme().enrol(home.services().writer());
              instance.publishPoints(chains.programme().file());
              folder.announce(endpoints);
              new Welcome(out, endpoints, data, api.settings().has(Feature.PAGES))
                  .print(plans, ChainFormat.NATIVE, List.of(chains.programme().file()));
            });
      }
    }
    return 0;
  }
}
