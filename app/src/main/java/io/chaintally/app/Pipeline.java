package io.chaintally.app;

import com.clickhouse.client.api.Client;
import com.google.common.collect.Sets;
import io.chaintally.app.availability.AvailabilityWorker;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.nft.NftJob;
import io.chaintally.app.nft.NftWorker;
import io.chaintally.chains.Heights;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.ingest.Ingest;
import io.chaintally.ingest.evm.availability.EvNode;
import io.chaintally.ingest.rpc.ProviderHealth;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.LoopService;
import io.chaintally.schemas.LostRecords;
import io.chaintally.schemas.Topics;
import io.chaintally.sink.Cut;
import io.chaintally.sink.Lease;
import io.chaintally.sink.SideSink;
import io.chaintally.sink.Sink;
import io.chaintally.sink.Store;
import io.chaintally.topology.TopologyService;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** What one process runs of one network: ingest, the topology, the sink, or some of them. */
public final class Pipeline implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

  /**
   * What holds for every network of a process.
   *
   * @param stateDirectory for the topology's stores, which Kafka can restore
   * @param diskReserve in bytes
   * @param dbOptions what a {@code db} command needs to find this store
   */
  public record Settings(
      Set<Stage> stages, Path stateDirectory, long diskReserve, String dbOptions) {
    /** Then nothing else writes to the network, and this process may repair it. */
    boolean runsEverything() {
      return stages.containsAll(Stage.ALL);
    }
  }

  /**
   * How a stage is doing.
   *
   * @param problem why it makes no progress, or null
   */
  public record StageHealth(Stage stage, @Nullable String problem, long restarts) {}

  private final Services services;
  private final String name;
  private final Settings settings;
  private final Client clickHouse;
  private final Supplier<NetworkPlan> plan;
  private final Lease lease;
  private final Supervisor<StageGroup> root;
  private final CompletableFuture<Throwable> failure;
  private volatile @Nullable IngestStage ingest;
  private volatile @Nullable NftJob nfts;
  private volatile Heights heights = Heights.BLOCKS;
  private @Nullable LostRecords toRepair;
  private boolean repaired;

  /**
   * Starts in the background.
   *
   * @param planner called until it no longer throws
   */
  public Pipeline(
      Services services, String name, Function<Catalog, NetworkPlan> planner, Settings settings) {
    this.services = services;
    this.name = name;
    this.settings = settings;
    clickHouse = services.writer().connect();
    plan = () -> planner.apply(new Catalog(clickHouse));
    lease = new Lease(clickHouse, name);
    try (MDC.MDCCloseable unused = MDC.putCloseable("network", name)) {
      root = new Supervisor<>(name, this::prepare, this::review);
    }
    failure = Supervisor.start(root);
  }

  public String name() {
    return name;
  }

  /** What the network's heights count. */
  String unit() {
    return heights.unit();
  }

  /** Completes with the error that stopped it for good. */
  public CompletableFuture<Throwable> failure() {
    return failure;
  }

  /** Whether it has got as far as it will without help: running, waiting or failed. */
  public boolean hasStarted() {
    return failure.isDone()
        || health().stream().anyMatch(stage -> stage.problem() != null)
        || settings.stages().stream()
            .allMatch(stage -> stage == Stage.API || running(stage) != null);
  }

  public Ingest.Status status() {
    return running(Stage.INGEST) instanceof Ingest running
        ? running.status()
        : Ingest.Status.UNKNOWN;
  }

  /** Whether the target is only the head of a node that shows more as ingest reads on. */
  public boolean isOpenEnded() {
    return running(Stage.INGEST) instanceof Ingest running
        && running.isHeldBack()
        && running.status().targetHeight() == running.status().headHeight();
  }

  public List<ProviderHealth> providers() {
    IngestStage stage = ingest;
    return stage == null ? List.of() : stage.providers();
  }

  /** Null unless this process reads NFT metadata. */
  @Nullable NftJob nfts() {
    return nfts;
  }

  /** The shards whose balances this process keeps. */
  public Set<Integer> shards() {
    return running(Stage.TOPOLOGY) instanceof TopologyService topology
        ? topology.shards()
        : Set.of();
  }

  public List<StageHealth> health() {
    Throwable error = failure.getNow(null);
    String shared = error == null ? root.problem() : "Stopped: " + Trouble.explain(error);
    List<StageHealth> health = new ArrayList<>();
    for (Stage stage : Sets.difference(settings.stages(), Set.of(Stage.API))) {
      Supervisor<?> own = supervisor(stage);
      health.add(
          own == null
              ? new StageHealth(stage, shared, 0)
              : new StageHealth(stage, own.problem(), own.restarts()));
    }
    return health;
  }

  @Override
  public void close() {
    root.stopAsync();
    IngestStage stage = ingest;
    if (stage != null) {
      stage.close();
    }
    Supervisor.stop(root);
    clickHouse.close();
  }

  private @Nullable Supervisor<?> supervisor(Stage stage) {
    StageGroup group = root.current();
    return group == null ? null : group.stages().get(stage);
  }

  private @Nullable LoopService running(Stage stage) {
    Supervisor<?> supervisor = supervisor(stage);
    return supervisor == null ? null : supervisor.current();
  }

  private StageGroup prepare() throws ExecutionException, InterruptedException {
    NetworkPlan planned = plan.get();
    heights = planned.served().format().heights();
    StoredNetwork network = planned.stored();
    Topics topics = services.topics(name, network.shards());
    Map<Stage, Supervisor<?>> stages = new EnumMap<>(Stage.class);
    if (settings.stages().contains(Stage.INGEST)) {
      IngestStage stage =
          ingest != null
              ? ingest
              : new IngestStage(planned, topics, clickHouse, settings.dbOptions());
      ingest = stage;
      if (new Catalog(clickHouse).find(name) == null) {
        // A wrong address leaves nothing behind.
        stage.connect();
      }
      provision(topics, network);
      supervise(stages, Stage.INGEST, stage::open, stage::review);
    }
    supervise(
        stages,
        Stage.TOPOLOGY,
        () -> new TopologyService(topics, network.decoders(), settings.stateDirectory()),
        error -> {});
    supervise(
        stages,
        Stage.SINK,
        () ->
            new Sink(
                topics, lease, planned.retention(), network.stakeTables(), settings.diskReserve()),
        error -> {});
    return new StageGroup(stages, helpers(planned, topics));
  }

  private List<Supervisor<?>> helpers(NetworkPlan planned, Topics topics) {
    List<Supervisor<?>> helpers = new ArrayList<>();
    NftJob job = planned.nfts();
    nfts = job;
    if (job != null && settings.stages().contains(Stage.INGEST)) {
      helpers.add(helper("NFT worker", () -> new NftWorker(job, topics, clickHouse, this::status)));
    }
    EvNode evNode = planned.evNode();
    if (evNode != null && settings.stages().contains(Stage.INGEST)) {
      helpers.add(
          helper("availability worker", () -> new AvailabilityWorker(evNode, topics, clickHouse)));
    }
    if (planned.stored().chain().equals(EvmFormat.NAME) && settings.stages().contains(Stage.SINK)) {
      helpers.add(
          helper("side sink", () -> new SideSink(topics, clickHouse, settings.diskReserve())));
    }
    return helpers;
  }

  private Supervisor<?> helper(String role, Callable<LoopService> factory) {
    return new Supervisor<>(
        name + "'s " + role,
        factory,
        error -> {
          if (Trouble.asFailure(error) != null) {
            LOG.error("{}'s {} has stopped. {}", name, role, Trouble.explain(error));
          }
        });
  }

  private void supervise(
      Map<Stage, Supervisor<?>> stages,
      Stage stage,
      Callable<LoopService> factory,
      Consumer<Exception> review) {
    if (settings.stages().contains(stage)) {
      try (MDC.MDCCloseable unused = MDC.putCloseable("stage", stage.label())) {
        stages.put(
            stage,
            new Supervisor<>(
                name + "'s " + stage.label(), factory, review.andThen(Pipeline::passOnLoss)));
      }
    }
  }

  private void provision(Topics topics, StoredNetwork network)
      throws ExecutionException, InterruptedException {
    Provisioning provisioning = new Provisioning(clickHouse, topics, network);
    provisioning.createWhatIsMissing();
    if (toRepair != null) {
      repair(toRepair);
      repaired |= !toRepair.isByNode();
      toRepair = null;
      provisioning.createWhatIsMissing();
    }
    provisioning.checkTopics();
  }

  private void repair(LostRecords loss) throws ExecutionException, InterruptedException {
    NewEpoch epoch = new NewEpoch(services, clickHouse, name, lease);
    if (!epoch.resume()) {
      Cut cut = new Store(clickHouse, name).cut(loss.lastWholeBlock());
      if (cut == null) {
        throw new Failure(
            loss.getMessage() + ", and ClickHouse has no block of " + name,
            "Check that it is the right ClickHouse. If it is, run `chaintally db restore` or `chaintally db reset`");
      }
      if (loss.isByNode()) {
        LOG.warn(
            "{}: {}, so that block and the later ones are indexed again.", name, loss.getMessage());
      } else {
        LOG.warn(
            "{}: going back to block {}, the last that is stored and final.", name, cut.height());
      }
      epoch.cutTo(cut.height() > loss.lastWholeBlock() ? Cut.NOTHING : cut);
    }
  }

  /** One repair for each process: if that does not help, a person must look. */
  private void review(Exception error) {
    LostRecords loss = Trouble.find(error, LostRecords.class);
    if (loss != null && ((repaired && !loss.isByNode()) || !settings.runsEverything())) {
      throw new Failure(
          String.valueOf(loss.getMessage()),
          "Stop every stage but the API, and run `chaintally db rewind%s --network %s%s`"
              .formatted(
                  loss.isByNode() ? " --to " + loss.lastWholeBlock() : "",
                  name,
                  settings.dbOptions()));
    }
    toRepair = loss != null ? loss : toRepair;
  }

  private static void passOnLoss(Exception error) {
    LostRecords loss = Trouble.find(error, LostRecords.class);
    if (loss != null) {
      throw loss;
    }
  }
}
