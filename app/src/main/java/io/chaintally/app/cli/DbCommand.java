package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;

import com.clickhouse.client.api.Client;
import com.google.common.collect.Sets;
import io.chaintally.app.BackupFile;
import io.chaintally.app.Catalog;
import io.chaintally.app.DataFolder;
import io.chaintally.app.NewEpoch;
import io.chaintally.app.StoredNetwork;
import io.chaintally.app.Trouble;
import io.chaintally.app.embedded.Platform;
import io.chaintally.app.embedded.Services;
import io.chaintally.schemas.Failure;
import io.chaintally.sink.Cut;
import io.chaintally.sink.KeptTables;
import io.chaintally.sink.Lease;
import io.chaintally.sink.Migrations;
import io.chaintally.sink.Store;
import io.chaintally.sink.StoreEditor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "db",
    description = "Operate the store.",
    subcommands = {
      DbCommand.Migrate.class,
      DbCommand.Backup.class,
      DbCommand.Restore.class,
      DbCommand.Rewind.class,
      DbCommand.Reset.class,
      DbCommand.Rebuild.class
    })
final class DbCommand {
  @Command(
      name = "migrate",
      description = "Bring the tables to this program's version. run and ingest do that too.")
  static final class Migrate extends StoreCommand {
    @Override
    void operate() throws Exception {
      Client clickHouse = clickHouseOnly(false);
      List<String> names = network != null ? List.of(network) : Store.networks(clickHouse);
      for (String name : names) {
        migrate(clickHouse, name);
        say("%s: the tables are up to date.", name);
      }
      if (names.isEmpty()) {
        Migrations.applyKept(clickHouse);
        say("There is no network yet. --network makes the tables of one.");
      }
    }
  }

  @Command(
      name = "backup",
      description = "Save the history up to the final block. Indexing can go on meanwhile.")
  static final class Backup extends StoreCommand {
    private static final DateTimeFormatter STAMP =
        DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'").withZone(ZoneOffset.UTC);

    @Parameters(
        arity = "0..1",
        paramLabel = "FILE",
        description = "A new file, or a folder for one. Default: the current folder.")
    private Path target = Path.of(".");

    @Override
    void operate() throws Exception {
      Path file =
          Files.isDirectory(target)
              ? target.resolve("chaintally-" + STAMP.format(Instant.now()) + ".zip").normalize()
              : target;
      if (Files.exists(file)) {
        throw new Failure(file + " exists already", "Choose another name");
      }
      Client clickHouse = clickHouseOnly(true);
      Set<String> names = namedOrAll(new Catalog(clickHouse).all().keySet());
      try {
        BackupFile.write(
                file, clickHouse, names, outside.anyGiven() ? null : Platform.schemasFile(data))
            .forEach(
                (name, saved) ->
                    say(
                        "%s: blocks %d to %d are in %s.",
                        name, saved.cut().startHeight(), saved.cut().height(), file));
        if (!new KeptTables(clickHouse).inUse().isEmpty()) {
          say("The kept tables, such as prices and rosters, are in %s.", file);
        }
      } catch (IOException e) {
        throw new Failure(
            "No backup was written to %s (%s)".formatted(file, Trouble.describe(e)),
            "Check the disk's space and permissions, and that ClickHouse is up",
            e);
      }
    }
  }

  @Command(
      name = "restore",
      description = "Load a backup, in a new epoch. The next run goes on from it.")
  static final class Restore extends StoreCommand {
    @Parameters(paramLabel = "FILE", description = "A backup.")
    private Path file = Path.of("");

    @Mixin private final Consent consent = new Consent();

    @Override
    void operate() throws Exception {
      try (BackupFile backup = BackupFile.open(file)) {
        Set<String> names = namedOrAll(backup.networks().keySet());
        Services services = outside.anyGiven() ? allServices() : openFolder(backup);
        Client clickHouse = connect(services.writer());
        Set<String> replaced = Sets.intersection(names, new Catalog(clickHouse).all().keySet());
        if (!replaced.isEmpty()) {
          consent.require("This replaces all that is indexed of " + String.join(" and ", replaced));
        }
        // First, since only a network's restore is noticed if it is cut short.
        backup.restoreKept(clickHouse).forEach(this::report);
        for (String name : names) {
          BackupFile.Saved saved = requireNonNull(backup.networks().get(name));
          Migrations.apply(clickHouse, name, saved.network().stake() != null);
          newEpoch(services, clickHouse, name).restore(backup);
          say("%s: restored up to block %d.", name, saved.cut().height());
        }
      }
    }

    private void report(String table, KeptTables.Merged rows) {
      if (rows.added() > 0) {
        say("kept.%s: rows added from the backup: %,d.", table, rows.added());
      }
      if (rows.differing() > 0) {
        say(
            "kept.%s: rows that differ in the backup, and stay as they were stored here: %,d.",
            table, rows.differing());
      }
    }

    private Services openFolder(BackupFile backup) throws Exception {
      DataFolder folder = lock();
      backup.restoreSchemas(Platform.schemasFile(data));
      return startPlatform(folder);
    }
  }

  @Command(
      name = "rewind",
      description = "Drop the blocks above a final one, and start the topics in a new epoch.")
  static final class Rewind extends StoreCommand {
    @Option(
        names = "--to",
        paramLabel = "HEIGHT",
        description = "The last block to keep. Default, and at most: the final block.")
    private long to = Long.MAX_VALUE;

    @Mixin private final Consent consent = new Consent();

    @Override
    void operate() throws Exception {
      Services services = allServices();
      Client clickHouse = connect(services.writer());
      String name = onlyOne(Set.copyOf(Store.networks(clickHouse)));
      migrate(clickHouse, name);
      NewEpoch epoch = newEpoch(services, clickHouse, name);
      boolean resumed = epoch.resume();
      Store store = new Store(clickHouse, name);
      Cut cut = store.cut(to);
      if (cut == null || cut.height() > to) {
        throw new Failure(
            cut == null
                ? name + " has no block"
                : "%s starts at block %d".formatted(name, cut.startHeight()),
            "To start over, run `chaintally db reset`");
      }
      if (!resumed || cut.height() < store.epoch().cut().height()) {
        consent.require(
            "This drops the blocks of %s above %d, and empties its topics"
                .formatted(name, cut.height()));
        epoch.cutTo(cut);
      }
      say("%s: rewound to block %d. The next run goes on from there.", name, cut.height());
    }
  }

  @Command(name = "reset", description = "Drop all that is indexed of a network.")
  static final class Reset extends StoreCommand {
    @Mixin private final Consent consent = new Consent();

    @Override
    void operate() throws Exception {
      Services services = allServices();
      Client clickHouse = connect(services.writer());
      String name = onlyOne(Set.copyOf(Store.networks(clickHouse)));
      consent.require(
          "This drops all that is indexed of %s, with its topics and its settings".formatted(name));
      migrate(clickHouse, name);
      newEpoch(services, clickHouse, name).cutTo(Cut.NOTHING);
      say("%s: empty. The next run starts afresh.", name);
    }
  }

  @Command(
      name = "rebuild",
      description =
          "Work out current balances, totals and stake tables again from the stored history.")
  static final class Rebuild extends StoreCommand {
    @Override
    void operate() throws Exception {
      Client clickHouse = clickHouseOnly(false);
      Map<String, StoredNetwork> stored = new Catalog(clickHouse).all();
      for (String name : chosen(stored.keySet())) {
        migrate(clickHouse, name);
        new StoreEditor(new Lease(clickHouse, name))
            .rebuild(requireNonNull(stored.get(name)).stakeTables());
        say("%s: rebuilt.", name);
      }
    }
  }

  private static void migrate(Client clickHouse, String name) {
    StoredNetwork network = new Catalog(clickHouse).find(name);
    Migrations.apply(clickHouse, name, network != null && network.stake() != null);
  }

  private static NewEpoch newEpoch(Services services, Client clickHouse, String name) {
    return new NewEpoch(services, clickHouse, name, new Lease(clickHouse, name));
  }
}
