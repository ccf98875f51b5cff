package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.clickhouse.client.api.Client;
import io.chaintally.app.BackupSchedule;
import io.chaintally.app.Catalog;
import io.chaintally.app.DataFolder;
import io.chaintally.app.Disks;
import io.chaintally.app.Logs;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.StoredNetwork;
import io.chaintally.app.embedded.Python;
import io.chaintally.app.embedded.Services;
import io.chaintally.ingest.Finding;
import io.chaintally.schemas.Failure;
import io.chaintally.sink.Cut;
import io.chaintally.sink.Store;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import picocli.CommandLine.Command;

@Command(
    name = "check",
    description = "Check what run would use, and estimate its backfill. It changes nothing.")
final class CheckCommand extends ServeCommand {
  private static final String CONFIGURATION = "configuration";

  @SuppressWarnings("NullAway.Init")
  private Checklist list;

  /** Options that are wrong are a failed check here. */
  @Override
  public Integer call() {
    Checklist early = new Checklist(spec.commandLine().getOut());
    return requireNonNullElse(early.attempt(CONFIGURATION, "", super::call), 1);
  }

  @Override
  int serve(List<NetworkOptions> networks, PrintWriter out) throws Exception {
    list = new Checklist(out);
    // The lines say all that a warning would.
    Logs.setUp(Logs.Format.TEXT, Level.ERROR, null);
    networks.forEach(NetworkOptions::requireNodes);
    long reserve = upkeep.diskReserve();
    BackupSchedule.Settings backups = upkeep.backups();
    Services given = outside.anyGiven() ? outside.services(true) : null;
    list.add(Finding.ok(CONFIGURATION, "The options are well formed."));

    Services running = running();
    list.check("data folder", "", () -> checkFolder(given == null));
    if (backups != null) {
      list.check("backup folder", "", () -> checkWritable(backups.folder(), "--backup-dir"));
    }
    list.check("ports", "", () -> checkPorts(given == null, running != null));
    if (given == null) {
      checkPython();
    }
    Services services = given != null ? given : running;
    try (Client clickHouse = services == null ? null : services.writer().connectForQuickWork()) {
      Client readable = given == null || checkServices(given, clickHouse) ? clickHouse : null;
      boolean unread = readable == null && (given != null || DataFolder.holdsData(data));
      long needed = checkNetworks(networks, readable, unread);
      if (given == null || readable != null) {
        list.check("disk", "", () -> checkDisk(readable, reserve, needed));
      }
    }
    return list.hasFailed() ? 1 : 0;
  }

  /** Those of an instance that runs from the folder now. A crash leaves its files behind. */
  private @Nullable Services running() {
    try {
      Services services = Services.of(data, DataFolder.endpoints(data).orElseThrow());
      try (Client clickHouse = services.writer().connectForQuickWork()) {
        clickHouse.queryAll("SELECT 1");
        return services;
      }
    } catch (RuntimeException none) {
      return null;
    }
  }

  private String checkFolder(boolean embedded) {
    DataFolder.requireFit(data, embedded);
    return checkWritable(data, "--data");
  }

  private static String checkWritable(Path folder, String option) {
    if (!Disks.canWriteIn(folder)) {
      throw new Failure(
          "Cannot write to " + folder, "Pass a folder that you can write to with " + option);
    }
    return folder + (Files.exists(folder) ? " can be written to." : " can be made.");
  }

  private String checkPorts(boolean embedded, boolean running) {
    if (running) {
      return "Not tried, since a Chaintally runs from this folder.";
    }
    String host = embedded ? ports.pick().host() : ports.pickApi().host();
    return "They are free on %s.".formatted(host);
  }

  private void checkPython() {
    Python python = list.attempt("Python", "", Python::find);
    if (python != null) {
      String version = "Version %s".formatted(python.version());
      list.add(
          python.hasPip()
              ? Finding.ok("Python", version + ", with pip.")
              : Finding.warn(
                  "Python", version + " lacks pip. Install it: a first start fetches ClickHouse."));
    }
  }

  private boolean checkServices(Services given, @Nullable Client clickHouse) {
    ServiceChecks checks = new ServiceChecks(given, list);
    checks.kafka();
    checks.registry();
    return checks.clickHouse(requireNonNull(clickHouse));
  }

  /** Returns the bytes that their backfills will store. */
  private long checkNetworks(
      List<NetworkOptions> networks, @Nullable Client clickHouse, boolean unread)
      throws IOException {
    if (unread) {
      list.add(
          Finding.warn(
              "stored networks",
              "They cannot be read without ClickHouse. What follows is for a new index, by --chain and --from."));
    }
    Map<String, StoredNetwork> stored =
        clickHouse == null
            ? Map.of()
            : list.attempt("stored networks", "", new Catalog(clickHouse)::all);
    long bytes = 0;
    for (NetworkOptions options : stored == null ? List.<NetworkOptions>of() : networks) {
      NetworkCheck check =
          list.attempt(
              requireNonNullElse(options.network(), "network"),
              "",
              () -> prepare(options, requireNonNull(stored), clickHouse, unread));
      bytes += check == null ? 0 : check.run();
    }
    return bytes;
  }

  private NetworkCheck prepare(
      NetworkOptions options,
      Map<String, StoredNetwork> all,
      @Nullable Client clickHouse,
      boolean unread) {
    NetworkPlan plan = options.plan(all);
    StoredNetwork stored = all.get(plan.name());
    NetworkCheck.Index index = unread ? NetworkCheck.Index.UNREAD : NetworkCheck.Index.NEW;
    if (stored != null) {
      options.checkShards(plan.name(), stored);
      Store store = new Store(requireNonNull(clickHouse), plan.name());
      Cut cut = store.cut(Long.MAX_VALUE);
      if (cut != null) {
        long height = requireNonNull(store.lastCommit()).height();
        index = new NetworkCheck.Index(stored.source(), cut.startHeight(), height, false);
      }
    }
    return new NetworkCheck(options, plan, index, list);
  }

  private String checkDisk(@Nullable Client clickHouse, long reserve, long needed) {
    long free = clickHouse == null ? Disks.freeBytes(data) : Store.freeBytes(clickHouse);
    String figures =
        "%s is free, the reserve is %s and the backfill needs about %s"
            .formatted(Disks.size(free), Disks.size(reserve), Disks.size(needed));
    if (free - reserve < needed) {
      throw new Failure(
          figures + ", so indexing would pause",
          "Free some space, lower --disk-reserve or index fewer blocks");
    }
    return figures + ".";
  }
}
