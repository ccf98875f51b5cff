package io.chaintally.app.cli;

import com.clickhouse.client.api.Client;
import com.google.common.io.Closer;
import com.google.errorprone.annotations.FormatMethod;
import io.chaintally.app.DataFolder;
import io.chaintally.app.LogFile;
import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.app.embedded.EmbeddedClickHouse;
import io.chaintally.app.embedded.Platform;
import io.chaintally.app.embedded.Ports;
import io.chaintally.app.embedded.Services;
import io.chaintally.files.Text;
import io.chaintally.schemas.Failure;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A db command: it works on a data folder, or on outside services. */
abstract class StoreCommand implements Callable<Integer> {
  @Option(names = "--data", paramLabel = "DIR", description = "Default: ${DEFAULT-VALUE}.")
  Path data = Path.of(ServeCommand.DEFAULT_DATA);

  @Option(names = "--network", paramLabel = "NAME", description = "Only this one.")
  @Nullable String network;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The file of the run, for its folder or its services.")
  private @Nullable Path config;

  @Mixin final ServiceOptions outside = new ServiceOptions();

  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  /** Closed when the command ends. */
  final Closer opened = Closer.create();

  abstract void operate() throws Exception;

  @Override
  public final Integer call() throws Exception {
    StoreCommand command =
        config == null ? this : ConfigFile.expandShared(config, spec, StoreCommand.class);
    command.spec = spec;
    Usage.check(
        command.network == null || Services.isNetworkName(command.network),
        NetworkOptions.NAME_RULE);
    try (Closer unused = command.opened) {
      command.operate();
    }
    return 0;
  }

  /** Kafka too. A folder must not be in use. */
  final Services allServices() throws Exception {
    if (outside.anyGiven()) {
      return outside.services(true);
    }
    DataFolder.requireEmbeddedIndex(data);
    return startPlatform(lock());
  }

  /** The same for a command that may work beside a run, and before the first. */
  final Services servicesEvenIfRunning() throws Exception {
    if (outside.anyGiven()) {
      return outside.services(true);
    }
    DataFolder folder = DataFolder.tryOpen(data);
    if (folder == null) {
      return runningServices();
    }
    opened.register(folder::close);
    if (DataFolder.holdsData(data)) {
      DataFolder.requireEmbeddedIndex(data);
    } else {
      say("%s is a new data folder.", data);
    }
    return startPlatform(folder);
  }

  private Services runningServices() {
    return Services.of(
        data,
        DataFolder.endpoints(data)
            .orElseThrow(
                () ->
                    new Failure(
                        "The Chaintally that uses " + data + " is not up yet",
                        "Try again shortly")));
  }

  final Services startPlatform(DataFolder folder) throws Exception {
    folder.claim(true);
    LogFile.attach(data);
    Platform platform = new Platform(folder.path(), Ports.anyFree());
    opened.register(platform::close);
    return platform.services();
  }

  /**
   * @param whileRunning whether a folder may be in use
   */
  final Client clickHouseOnly(boolean whileRunning) throws Exception {
    if (outside.anyGiven()) {
      return connect(outside.services(false).writer());
    }
    DataFolder.requireIndex(data);
    DataFolder folder = whileRunning ? DataFolder.tryOpen(data) : DataFolder.open(data);
    if (folder == null) {
      return connect(runningServices().writer());
    }
    opened.register(folder::close);
    DataFolder.requireEmbeddedIndex(data);
    EmbeddedClickHouse engine =
        new EmbeddedClickHouse(Platform.clickHouseDirectory(data), Ports.anyFree());
    opened.register(engine::close);
    engine.awaitReady();
    return connect(engine.login(EmbeddedClickHouse.User.SINK));
  }

  final DataFolder lock() {
    DataFolder folder = DataFolder.open(data);
    opened.register(folder::close);
    return folder;
  }

  final Client connect(ClickHouseLogin login) {
    Client client = login.connectForLongWork();
    opened.register(client::close);
    return client;
  }

  /** The one that was named, or all. */
  final Set<String> chosen(Set<String> present) {
    if (network == null ? present.isEmpty() : !present.contains(network)) {
      throw new Failure(
          network == null ? "There is no network" : "There is no network " + network,
          present.isEmpty() ? "Check the folder or the services" : "Name one of " + present);
    }
    return network == null ? present : Set.of(network);
  }

  /** The same, where none will do. */
  final Set<String> namedOrAll(Set<String> present) {
    return network == null ? present : chosen(present);
  }

  final String onlyOne(Set<String> present) {
    Set<String> chosen = chosen(present);
    Usage.check(
        chosen.size() == 1,
        "There are the networks %s: name one with --network".formatted(present));
    return chosen.iterator().next();
  }

  final CommandLine commandLine() {
    return spec.commandLine();
  }

  @FormatMethod
  final void say(String format, Object... values) {
    spec.commandLine().getOut().println(Text.harmless(String.format(Locale.ROOT, format, values)));
    spec.commandLine().getOut().flush();
  }
}
