package io.chaintally.app.cli;

import static io.chaintally.app.cli.Usage.check;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.api.Network;
import io.chaintally.app.AskedNode;
import io.chaintally.app.DataFolder;
import io.chaintally.app.Family;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.StoredNetwork;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.faucet.FaucetSettings;
import io.chaintally.chains.Moment;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.NodeProbe;
import io.chaintally.ingest.evm.EvmNode;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Failure;
import io.chaintally.sink.Retention;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of one network, and the plan that they make. */
final class NetworkOptions {
  private static final int MAX_SHARDS = 64;
  static final String NAME_RULE =
      "--network takes up to 40 lower-case letters, digits, - and _, starting with a letter, and none of "
          + Services.RESERVED_NAMES;

  @Option(
      names = "--rpc",
      paramLabel = "URL",
      description = "The node. Repeat it for others that share the work.")
  private List<String> urls = new ArrayList<>();

  @Option(
      names = {"--header", "--headers"},
      paramLabel = ConfigFile.PAIR,
      description = "An HTTP header for the nodes, or as HOST/NAME=VALUE for one of them. Repeats.")
  private List<String> headers = new ArrayList<>();

  @Option(
      names = "--rpc-cookie",
      paramLabel = "FILE",
      description =
          "A Bitcoin-style node's .cookie file, or as HOST:PORT=FILE that of one of them. Repeats.")
  private List<String> cookies = new ArrayList<>();

  @Option(
      names = "--chain",
      paramLabel = "FAMILY",
      description =
          "evm, algorand, bitcoin, cosmos or hathor. Default: the stored network's, else evm.")
  private @Nullable String chain;

  @Option(
      names = "--network",
      paramLabel = "NAME",
      description =
          "Names its routes, topics and database. Default: the folder's network, else the family.")
  private @Nullable String network;

  @Option(
      names = "--from",
      paramLabel = "HEIGHT",
      description =
          "The first block, or a date. Default: the folder's, else 0 or a --token's creation.")
  private @Nullable Moment from;

  @Option(
      names = "--to",
      paramLabel = "HEIGHT",
      description = "The last block, or a date. It then keeps serving.")
  private @Nullable Moment to;

  @Option(
      names = "--rpc-rate",
      paramLabel = "N",
      description = "At most N calls a second to the nodes.")
  private @Nullable Integer rpcRate;

  @Option(
      names = "--shards",
      paramLabel = "N",
      description = "Partitions of the balance topics, fixed at the first run (default: 1).")
  private @Nullable Integer shards;

  @Option(
      names = "--topic-hours",
      paramLabel = "N",
      description = "How long stored records stay in the topics (default: ${DEFAULT-VALUE}).")
  private int topicHours = (int) Retention.DEFAULT.topicGrace().toHours();

  @Option(
      names = "--topic-gigabytes",
      paramLabel = "N",
      description = "How many of them stay at most (default: ${DEFAULT-VALUE}).")
  private int topicGigabytes = (int) (Retention.DEFAULT.topicBytes() >> 30);

  @Option(
      names = "--genesis",
      paramLabel = "FILE",
      description = "EVM, Cosmos: the chain's genesis.json, for the balances that no block shows.")
  private @Nullable Path genesis;

  @Option(
      names = "--reorg-depth",
      paramLabel = "N",
      description = "How deep a block is final if the node names none (EVM: 256, Bitcoin: 100).")
  private @Nullable Integer reorgDepth;

  @Mixin private final EvmOptions evm = new EvmOptions();

  @Mixin private final FaucetOptions faucet = new FaucetOptions();
  @Mixin private final AlgorandOptions algorand = new AlgorandOptions();
  @Mixin private final HathorOptions hathor = new HathorOptions();
  @Mixin private final BitcoinOptions bitcoin = new BitcoinOptions();
  @Mixin private final CosmosOptions cosmos = new CosmosOptions();

  private final Supplier<RpcClient> rpc =
      Suppliers.memoize(() -> new RpcClient(providers(), rpcRate));

  private final Supplier<FaucetSettings> faucetSettings =
      Suppliers.memoize(() -> faucet.settings(rpc.get()));

  /** Null if the network has none. It reads the key. */
  @CanIgnoreReturnValue
  @Nullable FaucetSettings faucet() {
    check(!faucet.isOn() || !urls.isEmpty(), "A faucet needs a node: name one with --rpc URL");
    return faucet.isOn() ? faucetSettings.get() : null;
  }

  @Nullable String network() {
    return network;
  }

  /** All that can be checked before a folder is made or a node is asked. */
  void checkUsage() {
    check(
        chain == null || Family.named(chain).isPresent(),
        "--chain takes one of " + List.of(Family.values()));
    check(network == null || Services.isNetworkName(network), NAME_RULE);
    check(rpcRate == null || rpcRate > 0, "--rpc-rate must be at least 1");
    check(
        shards == null || (shards > 0 && shards <= MAX_SHARDS),
        "--shards takes 1 to " + MAX_SHARDS);
    check(topicHours >= 0 && topicHours <= 100_000, "--topic-hours takes 0 to 100000");
    check(topicGigabytes >= 0, "--topic-gigabytes cannot be negative");
    check(reorgDepth == null || reorgDepth >= 0, "--reorg-depth cannot be negative");
    faucet.checkUsage();
    for (Family family : Family.values()) {
      of(family).checkUsage();
    }
  }

  void requireNodes() {
    check(!urls.isEmpty(), "Name a node with --rpc URL");
    nodes().forEach(DataFolder.Node::provider);
  }

  String name(Map<String, StoredNetwork> all) {
    check(
        network != null || all.size() <= 1,
        "There are the networks %s: name one with --network".formatted(all.keySet()));
    return network != null ? network : all.keySet().stream().findAny().orElse(family().toString());
  }

  NetworkPlan plan(Map<String, StoredNetwork> all) {
    String name = name(all);
    StoredNetwork stored = all.get(name);
    checkFamily(name, stored);
    Family family = stored == null ? family() : stored.family();
    refuseOptionsOfOthers(family);
    return of(family).plan(request(name, stored));
  }

  /** For the stages that follow ingest. */
  NetworkPlan planWithoutNodes(String name, StoredNetwork stored) {
    checkFamily(name, stored);
    checkShards(name, stored);
    return new NetworkPlan(
        name,
        stored.stake() == null ? stored : stored.withStake(algorand.rules(stored.stake())),
        retention(),
        null);
  }

  void checkShards(String name, StoredNetwork stored) {
    if (shards != null && shards != stored.shards()) {
      throw new Failure(
          "The network %s was set up with %d shards, not %d"
              .formatted(name, stored.shards(), shards),
          "Leave --shards out: it is for the first start of ingest");
    }
  }

  NodeProbe probe(Provider provider, NetworkPlan plan) {
    return of(plan.stored().family()).probe(provider, request(plan.name(), plan.stored()));
  }

  int callsPerSecond() {
    return requireNonNullElse(rpcRate, Integer.MAX_VALUE);
  }

  /** For an API to ask what is not indexed. */
  Network.@Nullable Node node(Family family) {
    return urls.isEmpty() || family != Family.EVM ? null : new AskedNode(new EvmNode(rpc.get()));
  }

  List<DataFolder.Node> nodes() {
    List<String> overHttp = Lists.transform(urls, url -> HathorOptions.overHttp(url, family()));
    return NodeCookies.assign(
        NodeHeaders.assign(overHttp, ConfigFile.pairs(headers, "--headers")), cookies);
  }

  List<Provider> providers() {
    return nodes().stream().map(DataFolder.Node::provider).toList();
  }

  private Family family() {
    return chain == null ? Family.EVM : Family.named(chain).orElseThrow();
  }

  private FamilyOptions of(Family family) {
    return switch (family) {
      case EVM -> evm;
      case ALGORAND -> algorand;
      case HATHOR -> hathor;
      case BITCOIN -> bitcoin;
      case COSMOS -> cosmos;
    };
  }

  private FamilyOptions.Request request(String name, @Nullable StoredNetwork stored) {
    return new FamilyOptions.Request(
        name,
        stored,
        providers(),
        rpcRate,
        rpc,
        new IndexRange(from, to),
        requireNonNullElse(shards, stored == null ? 1 : stored.shards()),
        retention(),
        genesis,
        reorgDepth);
  }

  private void refuseOptionsOfOthers(Family family) {
    for (Family other : Family.values()) {
      List<String> given = of(other).given();
      check(
          other == family || given.isEmpty(),
          "Only --chain %s takes %s, and this network is %s"
              .formatted(other, String.join(" and ", given), family));
    }
    check(!faucet.isOn() || family == Family.EVM, "Only --chain evm takes --faucet-amount");
    Set<FamilyOptions.Shared> taken = of(family).takes();
    check(
        genesis == null || taken.contains(FamilyOptions.Shared.GENESIS),
        "--chain %s takes no --genesis".formatted(family));
    check(
        reorgDepth == null || taken.contains(FamilyOptions.Shared.REORG_DEPTH),
        "--chain %s takes no --reorg-depth".formatted(family));
  }

  private Retention retention() {
    return Retention.DEFAULT.withTopics(Duration.ofHours(topicHours), (long) topicGigabytes << 30);
  }

  private void checkFamily(String name, @Nullable StoredNetwork stored) {
    if (stored != null && chain != null && stored.family() != family()) {
      throw new Failure(
          "The network %s was indexed with --chain %s, not %s"
              .formatted(name, stored.chain(), family()),
          "Choose another --data folder, or another name with --network");
    }
  }
}
