package io.chaintally.app.cli;

import io.chaintally.app.DataFolder;
import io.chaintally.app.Instance;
import io.chaintally.app.LogFile;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.embedded.Ports;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.Moment;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.evm.EvmSettings;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.sink.Retention;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "run", description = "Run everything, following a real node.")
final class RunCommand implements Callable<Integer> {
  static final String DEFAULT_DATA = "chaintally-data";
  private static final int MAX_SHARDS = 64;
  private static final Set<String> RESERVED =
      Set.of("default", "system", "information_schema", "networks");

  @Option(
      names = "--rpc",
      paramLabel = "URL",
      required = true,
      description = "The node. Repeat it for others to turn to when one fails.")
  private List<String> urls = List.of();

  @Option(names = "--chain", paramLabel = "FAMILY", description = "Only evm, the default.")
  private String chain = EvmFormat.NAME;

  @Option(
      names = "--network",
      paramLabel = "NAME",
      description =
          "Names its routes, topics and database. Default: the folder's network, else evm.")
  private @Nullable String network;

  @Option(
      names = "--from",
      paramLabel = "HEIGHT",
      description = "The first block, or a date. Default: 0, or what the folder was started with.")
  private @Nullable Moment from;

  @Option(
      names = "--to",
      paramLabel = "HEIGHT",
      description = "The last block, or a date. It then keeps serving.")
  private @Nullable Moment to;

  @Option(names = "--exit-when-done", description = "Exit at --to, or on reaching the node's head.")
  private boolean exitWhenDone;

  @Option(
      names = "--genesis",
      paramLabel = "FILE",
      description = "The chain's genesis.json, for the native balances that no block shows.")
  private @Nullable Path genesis;

  @Option(
      names = "--wrapped-coin",
      paramLabel = "ADDRESS",
      split = ",",
      description = "A wrapped coin that is not recognised by itself. Repeats.")
  private List<String> wrappedCoins = new ArrayList<>();

  @Option(
      names = "--rpc-rate",
      paramLabel = "N",
      description = "At most N calls a second to the nodes.")
  private @Nullable Integer rpcRate;

  @Option(
      names = "--reorg-depth",
      paramLabel = "N",
      description =
          "When a block is final if the node names none (default: ${DEFAULT-VALUE} deep).")
  private int reorgDepth = EvmSettings.DEFAULT_REORG_DEPTH;

  @Option(
      names = "--shards",
      paramLabel = "N",
      description = "Partitions of the balance topics, fixed at the first run (default: 1).")
  private @Nullable Integer shards;

  @Option(
      names = "--topic-hours",
      paramLabel = "N",
      description = "How long stored records stay in the topics (default: ${DEFAULT-VALUE}).")
  private double topicHours = (double) Retention.DEFAULT.topicGrace().toHours();

  @Option(
      names = "--topic-gigabytes",
      paramLabel = "N",
      description = "How many of them stay at most (default: ${DEFAULT-VALUE}).")
  private int topicGigabytes = (int) (Retention.DEFAULT.topicBytes() >> 30);

  @Option(names = "--data", paramLabel = "DIR", description = "Default: ${DEFAULT-VALUE}.")
  private Path data = Path.of(DEFAULT_DATA);

  @Mixin private final PortOptions portOptions = new PortOptions();

  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  @Override
  public Integer call() throws Exception {
    ChainFormat format = checkUsage();
    EvmSettings settings = new EvmSettings(genesis, reorgDepth, wrappedCoins(format));
    RpcClient rpc = new RpcClient(urls.stream().map(Provider::new).toList(), rpcRate);
    Retention retention =
        Retention.DEFAULT.withTopics(
            Duration.ofSeconds((long) (topicHours * 3600)), (long) topicGigabytes << 30);
    CompletableFuture<Void> stop = StopSignal.listen();
    try (DataFolder folder = DataFolder.open(data)) {
      Ports ports = portOptions.pick();
      LogFile.attach(data);
      String name = network != null ? network : defaultNetwork(folder.networks().keySet(), format);
      DataFolder.StoredNetwork stored = folder.networks().get(name);
      int shardCount = shards != null ? shards : stored != null ? stored.shards() : 1;
      NetworkPlan plan =
          NetworkPlan.evm(name, rpc, settings, new IndexRange(from, to), shardCount, retention);
      new Instance(folder, ports, plan)
          .run(
              exitWhenDone,
              stop,
              endpoints ->
                  Welcome.print(spec.commandLine().getOut(), endpoints, data, name, "TOKEN"));
    }
    return 0;
  }

  private ChainFormat checkUsage() {
    check(chain.equalsIgnoreCase(EvmFormat.NAME), "--chain must be evm");
    check(
        network == null
            || (network.matches("[a-z][a-z0-9_-]{0,39}") && !RESERVED.contains(network)),
        "--network takes up to 40 lower-case letters, digits, - and _, starting with a letter, and"
            + " none of "
            + new TreeSet<>(RESERVED));
    check(rpcRate == null || rpcRate > 0, "--rpc-rate must be at least 1");
    check(reorgDepth >= 0, "--reorg-depth cannot be negative");
    check(
        shards == null || (shards > 0 && shards <= MAX_SHARDS),
        "--shards takes 1 to " + MAX_SHARDS);
    check(topicHours >= 0 && topicHours <= 1e6, "--topic-hours takes 0 to 1000000");
    check(topicGigabytes >= 0, "--topic-gigabytes cannot be negative");
    return NetworkPlan.format(chain);
  }

  private Set<String> wrappedCoins(ChainFormat format) {
    try {
      return wrappedCoins.stream().map(format::address).collect(Collectors.toSet());
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), "--wrapped-coin: " + e.getMessage(), e);
    }
  }

  private String defaultNetwork(Set<String> stored, ChainFormat format) {
    check(
        stored.size() <= 1,
        "%s holds the networks %s: name one with --network".formatted(data, stored));
    return stored.isEmpty() ? format.name() : stored.iterator().next();
  }

  private void check(boolean holds, String message) {
    if (!holds) {
      throw new ParameterException(spec.commandLine(), message);
    }
  }
}
