package io.chaintally.app.cli;

import io.chaintally.app.DataFolder;
import io.chaintally.app.DemoChain;
import io.chaintally.app.Instance;
import io.chaintally.app.LogFile;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.embedded.Ports;
import io.chaintally.chains.ChainFormat;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.evm.EvmSettings;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Failure;
import io.chaintally.sink.Retention;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "demo", description = "Run everything on a simulated chain with reorganisations.")
final class DemoCommand implements Callable<Integer> {
  static final String DEFAULT_DATA = "chaintally-demo";
  private static final String NETWORK = "demo";

  @Option(names = "--data", paramLabel = "DIR", description = "Default: ${DEFAULT-VALUE}.")
  private Path data = Path.of(DEFAULT_DATA);

  @Mixin private final PortOptions portOptions = new PortOptions();

  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  @Override
  public Integer call() throws Exception {
    CompletableFuture<Void> stop = StopSignal.listen();
    PrintWriter out = spec.commandLine().getOut();
    try (DataFolder folder = DataFolder.open(data)) {
      if (!Set.of(NETWORK).containsAll(folder.networks().keySet())) {
        throw new Failure(
            data + " holds a real network", "Give the demo its own folder with --data");
      }
      Ports ports = portOptions.pick();
      LogFile.attach(data);
      out.println(
          "This is a simulated chain: its tokens, holders and reorganisations are made up.");
      out.flush();
      try (DemoChain chain = new DemoChain(data)) {
        NetworkPlan plan =
            NetworkPlan.evm(
                NETWORK,
                new RpcClient(List.of(new Provider(chain.url())), null),
                new EvmSettings(chain.genesisFile(), EvmSettings.DEFAULT_REORG_DEPTH, Set.of()),
                new IndexRange(null, null),
                1,
                Retention.DEFAULT);
        new Instance(folder, ports, plan)
            .run(
                false,
                stop,
                endpoints -> {
                  chain.startMining();
                  Welcome.print(out, endpoints, data, NETWORK, ChainFormat.NATIVE);
                });
      }
    }
    return 0;
  }
}
