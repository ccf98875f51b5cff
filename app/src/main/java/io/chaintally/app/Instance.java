package io.chaintally.app;

import com.clickhouse.client.api.Client;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.io.Closer;
import io.chaintally.api.Host;
import io.chaintally.api.Network;
import io.chaintally.api.WebServer;
import io.chaintally.api.server.ApiServer;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.app.embedded.Ports;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.faucet.EvmFaucet;
import io.chaintally.app.faucet.FaucetSettings;
import io.chaintally.app.points.PointsSchedule;
import io.chaintally.app.points.RosterDesks;
import io.chaintally.app.prices.PriceUpdater;
import io.chaintally.contracts.Compilers;
import io.chaintally.contracts.ContractStore;
import io.chaintally.contracts.Solc;
import io.chaintally.contracts.Verifier;
import io.chaintally.points.roster.RosterDesk;
import io.chaintally.schemas.Failure;
import io.chaintally.sink.Retention;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stages of one process, for all its networks, from the start until Ctrl-C or the end. */
public final class Instance implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Instance.class);
  private static final long TICK_MILLIS = 50;

  private final Services services;
  private final Pipeline.Settings settings;
  private final CompletableFuture<?> stop;
  private final Closer running = Closer.create();
  private final List<Pipeline> pipelines = new CopyOnWriteArrayList<>();
  private final Map<String, EvmFaucet> faucets = new ConcurrentHashMap<>();
  private final Client clickHouse;
  private final Monitor monitor;

  /**
   * Starts nothing yet.
   *
   * @param maxLag how far indexing may fall behind and still be ready
   * @param stop ends the run when it completes
   */
  public Instance(
      Services services, Pipeline.Settings settings, Duration maxLag, CompletableFuture<?> stop) {
    this.services = services;
    this.settings = settings;
    this.stop = stop;
    clickHouse = services.reader().connect();
    running.register(clickHouse::close);
    monitor = new Monitor(services, settings, maxLag);
    running.register(monitor::close);
  }

  /**
   * Waits for ClickHouse, and until its networks are such that a choice can be made.
   *
   * @return null if the process was told to stop first
   */
  public @Nullable Map<String, StoredNetwork> awaitCatalog(
      Predicate<Map<String, StoredNetwork>> suffices) throws InterruptedException {
    String shown = "";
    for (; !stop.isDone(); Thread.sleep(500)) {
      String waiting = "No network is set up yet: start an ingest";
      try {
        Map<String, StoredNetwork> networks = new Catalog(clickHouse).all();
        if (suffices.test(networks)) {
          return networks;
        }
      } catch (RuntimeException e) {
        Failure failure = Trouble.asFailure(e);
        if (failure != null) {
          throw failure;
        }
        waiting = Trouble.describe(e);
      }
      monitor.setWaiting(waiting + ".");
      if (!waiting.equals(shown)) {
        LOG.warn("{}. Waiting.", waiting);
        shown = waiting;
      }
    }
    return null;
  }

  /** The planner is called until it no longer throws. */
  public void start(String network, Function<Catalog, NetworkPlan> planner) {
    Pipeline pipeline = new Pipeline(services, network, planner, settings);
    running.register(pipeline::close);
    pipelines.add(pipeline);
    running.register(monitor.watch(pipeline)::close);
  }

  /** The networks are first asked for once the process runs. */
  public void serve(
      Ports.Listener listener, ApiSettings chosen, Function<Catalog, List<Network>> networks) {
    Host host = monitor.expose();
    ApiServer api =
        new ApiServer(
            services.reader().connect(host.metrics().registry(), "api"),
            () -> networks.apply(new Catalog(clickHouse)),
            Retention.DEFAULT.versionGrace(),
            host,
            chosen);
    running.register(api::close);
    api.start(listener.host(), listener.port());
  }

  /** For a process without the API. */
  public void serveHealth(Ports.Listener listener) {
    WebServer server = WebServer.ofStages(monitor.expose());
    running.register(server::close);
    server.start(listener.host(), listener.port());
  }

  /** For the one part of the API that writes. */
  public Supplier<Map<String, RosterDesk>> rosters(List<Path> programmes) {
    Client writer = services.writer().connect();
    running.register(writer::close);
    return RosterDesks.of(programmes, writer);
  }

  public Verifier verifier(Compilers compilers, Solc solc, int atOnce) {
    Client writer = services.writer().connect();
    running.register(writer::close);
    Verifier verifier = new Verifier(compilers, solc, atOnce, new ContractStore(writer));
    running.register(verifier::close);
    return verifier;
  }

  /** The network with its faucet, which is started when it is first asked for. */
  public Network withFaucet(Network network, @Nullable FaucetSettings wanted) {
    return wanted == null
        ? network
        : network.withFaucet(
            faucets.computeIfAbsent(network.name(), name -> startFaucet(name, wanted)));
  }

  private EvmFaucet startFaucet(String network, FaucetSettings wanted) {
    Client writer = services.writer().connect();
    running.register(writer::close);
    EvmFaucet faucet = new EvmFaucet(network, wanted, writer, Clock.systemUTC());
    faucet.startAsync();
    running.register(() -> Supervisor.stop(faucet));
    return faucet;
  }

  public void updatePrices(PriceUpdater.Settings wanted) {
    PriceUpdater updater = new PriceUpdater(services, wanted, Clock.systemUTC());
    updater.startAsync();
    monitor.watch(updater);
    running.register(() -> Supervisor.stop(updater));
  }

  public void publishPoints(Path programme) {
    PointsSchedule schedule = new PointsSchedule(services.writer(), programme, Clock.systemUTC());
    schedule.startAsync();
    monitor.watch(schedule);
    running.register(() -> Supervisor.stop(schedule));
  }

  public void backUp(BackupSchedule.Settings schedule, @Nullable Path schemas) {
    BackupSchedule backups =
        new BackupSchedule(
            services.writer(),
            schedule,
            Lists.transform(pipelines, Pipeline::name),
            schemas,
            Clock.systemUTC());
    backups.startAsync();
    monitor.watch(backups, schedule.folder());
    running.register(() -> Supervisor.stop(backups));
  }

  /**
   * Returns when told to stop, or if so asked, when every network is done.
   *
   * @param onReady called once each network has started or has failed, unless all have failed
   * @throws ExecutionException if it ends because no network is left, or is done with one that
   *     failed
   */
  public void run(boolean exitWhenDone, Runnable onReady)
      throws ExecutionException, InterruptedException {
    monitor.setWaiting(null);
    Stopwatch clock = Stopwatch.createStarted();
    Map<Pipeline, ProgressLine> alive =
        new LinkedHashMap<>(
            Maps.toMap(pipelines, pipeline -> new ProgressLine(pipeline.name(), pipeline::unit)));
    Throwable lastError = null;
    for (boolean ready = false; !stop.isDone(); Thread.sleep(TICK_MILLIS)) {
      boolean started = pipelines.stream().allMatch(Pipeline::hasStarted);
      for (Pipeline failed :
          alive.keySet().stream().filter(each -> each.failure().isDone()).toList()) {
        alive.remove(failed);
        lastError = failed.failure().get();
        if (alive.isEmpty()) {
          throw new ExecutionException(lastError);
        }
        LOG.error(
            "{} has stopped, and the other networks go on. {}",
            failed.name(),
            Trouble.explain(lastError));
      }
      if (started && !ready) {
        ready = true;
        onReady.run();
      }
      alive.forEach(
          (pipeline, line) ->
              line.update(pipeline.status(), pipeline.isOpenEnded(), clock.elapsed())
                  .ifPresent(LOG::info));
      if (exitWhenDone && alive.keySet().stream().allMatch(pipeline -> pipeline.status().done())) {
        if (lastError != null) {
          throw new ExecutionException(lastError);
        }
        break;
      }
    }
    LOG.info("Stopping. The same command resumes from here.");
  }

  @Override
  public void close() throws IOException {
    running.close();
  }
}
