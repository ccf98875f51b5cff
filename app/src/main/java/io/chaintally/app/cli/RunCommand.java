package io.chaintally.app.cli;

import io.chaintally.api.Feature;
import io.chaintally.app.BackupSchedule;
import io.chaintally.app.DataFolder;
import io.chaintally.app.Endpoints;
import io.chaintally.app.Instance;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.Pipeline;
import io.chaintally.app.Stage;
import io.chaintally.app.StoredNetwork;
import io.chaintally.app.embedded.Platform;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.points.Batches;
import io.chaintally.app.prices.PriceUpdater;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;

@Command(name = "run", description = "Run everything, following real nodes.")
final class RunCommand extends ServeCommand {
  @Override
  int serve(List<NetworkOptions> networks, PrintWriter out) throws Exception {
    networks.forEach(NetworkOptions::requireNodes);
    networks.forEach(NetworkOptions::faucet);
    Pipeline.Settings settings =
        new Pipeline.Settings(Stage.ALL, data.resolve("state"), upkeep.diskReserve(), dbOptions());
    BackupSchedule.Settings backups = upkeep.backups();
    PriceUpdater.Settings wantedPrices = prices.settings();
    Services given = outside.anyGiven() ? outside.services(true) : null;
    CompletableFuture<Void> stop = StopSignal.listen();
    try (DataFolder folder = DataFolder.open(data)) {

      log.apply(data);
      try (Home home =
              given == null
                  ? Home.embedded(folder, ports.pick())
                  : Home.outside(folder, given, ports.pickApi());
          Instance instance = new Instance(home.services(), settings, maxLag(), stop)) {
        home.serve(instance, api.settings(instance, programmes));
        Map<String, StoredNetwork> stored = instance.awaitCatalog(any -> true);
        if (stored == null) {
          return 0;
        }
        List<NetworkPlan> plans = networks.stream().map(each -> each.plan(stored)).toList();
        Batches.check(programmes, stored, plans);
        networks.forEach(each -> folder.saveNodes(each.name(stored), each.nodes()));
        Endpoints endpoints = home.start(instance, plans, stored);
        networks.forEach(each -> home.offerFaucet(instance, each.name(stored), each.faucet()));
        if (backups != null) {
          instance.backUp(backups, given == null ? Platform.schemasFile(data) : null);
        }
        if (wantedPrices != null) {
          instance.updatePrices(wantedPrices);
        }
        instance.run(
            exitWhenDone,
            () -> {
              programmes.forEach(instance::publishPoints);
              folder.announce(endpoints);
              new Welcome(out, endpoints, data, api.settings().has(Feature.PAGES))
                  .print(plans, "TOKEN", programmes);
            });
      }
    }
    return 0;
  }
}
