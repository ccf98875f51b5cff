package io.chaintally.app.cli;

import io.chaintally.api.Network;
import io.chaintally.app.BackupSchedule;
import io.chaintally.app.Instance;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.Pipeline;
import io.chaintally.app.Stage;
import io.chaintally.app.StoredNetwork;
import io.chaintally.app.embedded.Ports;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.prices.PriceUpdater;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;

/** One stage alone, on services that run elsewhere. */
abstract class StageCommand extends ServeCommand {
  private static final Logger LOG = LoggerFactory.getLogger(StageCommand.class);

  @Command(
      name = "ingest",
      description = "Only follow the nodes. It sets the network up for the other stages.")
  static final class IngestOnly extends StageCommand {
    IngestOnly() {
      super(Stage.INGEST);
    }
  }

  @Command(
      name = "topology",
      description = "Only derive balances and stake. Several share the shards.")
  static final class TopologyOnly extends StageCommand {
    TopologyOnly() {
      super(Stage.TOPOLOGY);
    }
  }

  @Command(name = "sink", description = "Only write to ClickHouse, and take the daily backups.")
  static final class SinkOnly extends StageCommand {
    SinkOnly() {
      super(Stage.SINK);
    }
  }

  @Command(name = "api", description = "Only answer HTTP requests. It needs only ClickHouse.")
  static final class ApiOnly extends StageCommand {
    ApiOnly() {
      super(Stage.API);
    }
  }

  private final Stage stage;

  StageCommand(Stage stage) {
    this.stage = stage;
  }

  @Override
  final int serve(List<NetworkOptions> networks, PrintWriter out) throws Exception {
    if (stage == Stage.INGEST) {
      networks.forEach(NetworkOptions::requireNodes);
    }
    if (stage == Stage.API) {
      networks.forEach(NetworkOptions::faucet);
    }
    Services services = outside.services(stage != Stage.API);
    Pipeline.Settings settings =
        new Pipeline.Settings(
            Set.of(stage), data.resolve("state"), upkeep.diskReserve(), dbOptions());
    BackupSchedule.Settings backups = upkeep.backups();
    PriceUpdater.Settings wantedPrices = prices.settings();
    CompletableFuture<Void> stop = StopSignal.listen();
    log.apply(null);
    try (Instance instance = new Instance(services, settings, maxLag(), stop)) {
      if (stage == Stage.API) {
        startApi(instance, networks);
      } else if (ports.hasPort()) {
        Ports.Listener listener = ports.pickApi();
        instance.serveHealth(listener);
        LOG.info("Health and metrics are at {}.", listener.url());
      }
      boolean named = stage == Stage.INGEST || stage == Stage.API || network.network() != null;
      Map<String, StoredNetwork> stored = instance.awaitCatalog(found -> named || !found.isEmpty());
      if (stored == null) {
        return 0;
      }
      if (stage != Stage.API) {
        networks.forEach(each -> start(instance, each, stored));
      }
      if (stage == Stage.SINK) {
        programmes.forEach(instance::publishPoints);
      }
      if (stage == Stage.SINK && backups != null) {
        instance.backUp(backups, null);
      }
      if (stage == Stage.INGEST && wantedPrices != null) {
        instance.updatePrices(wantedPrices);
      }
      instance.run(
          exitWhenDone && stage == Stage.INGEST,
          () -> LOG.info("The {} has started.", stage.label()));
    }
    return 0;
  }

  private void start(Instance instance, NetworkOptions options, Map<String, StoredNetwork> stored) {
    String name = options.name(stored);
    if (stage == Stage.INGEST) {
      NetworkPlan plan = options.plan(stored);
      instance.start(name, catalog -> plan);
    } else {
      instance.start(name, catalog -> options.planWithoutNodes(name, catalog.ready(name)));
    }
  }

  private static Network withNode(
      Instance instance, NetworkOptions options, String name, StoredNetwork stored) {
    Network.Node node = options.node(stored.family());
    return instance.withFaucet(stored.served(name, node), node == null ? null : options.faucet());
  }

  /** With no name given, it serves every network, also those that are set up later. */
  private void startApi(Instance instance, List<NetworkOptions> networks) {
    Ports.Listener listener = ports.pickApi();
    instance.serve(
        listener,
        api.settings(instance, programmes),
        catalog -> {
          Map<String, StoredNetwork> stored = catalog.all();
          List<Network> served = new ArrayList<>();
          stored.forEach(
              (name, each) ->
                  networks.stream()
                      .filter(
                          options -> options.network() == null || name.equals(options.network()))
                      .forEach(
                          options ->
                              served.add(
                                  options.network() != null || stored.size() == 1
                                      ? withNode(instance, options, name, each)
                                      : each.served(name, null))));
          return served;
        });
    LOG.info("The API answers at {}.", listener.url());
  }
}
