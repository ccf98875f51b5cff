package io.chaintally.app.cli;

import com.clickhouse.client.api.Client;
import io.chaintally.app.DataFolder;
import io.chaintally.app.embedded.EmbeddedClickHouse;
import io.chaintally.app.embedded.Platform;
import io.chaintally.app.embedded.Ports;
import io.chaintally.schemas.Failure;
import io.chaintally.sink.StakeDerivation;
import java.io.IOException;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "db", description = "Operate the store of a folder that is not running.")
final class DbCommand {
  private static final Logger LOG = LoggerFactory.getLogger(DbCommand.class);

  @Command(
      name = "rebuild",
      description = "Derive the stake snapshots and aggregates again from the stake changes.")
  void rebuild(
      @Option(
              names = "--data",
              paramLabel = "DIR",
              defaultValue = RunCommand.DEFAULT_DATA,
              description = "Default: ${DEFAULT-VALUE}.")
          Path data)
      throws IOException, InterruptedException {
    if (!DataFolder.holdsData(data)) {
      throw new Failure(data + " holds no index", "Pass the folder of a run with --data");
    }
    try (DataFolder folder = DataFolder.open(data);
        EmbeddedClickHouse engine =
            new EmbeddedClickHouse(Platform.clickHouseDirectory(data), Ports.anyFree())) {
      engine.awaitReady();
      try (Client client = engine.login(EmbeddedClickHouse.User.SINK).connect()) {
        folder
            .networks()
            .forEach(
                (name, network) -> {
                  if (network.stake() != null) {
                    StakeDerivation.rebuild(client, name, network.stake().tables());
                  }
                  LOG.info(
                      "{}: {}", name, network.stake() == null ? "nothing to rebuild" : "rebuilt");
                });
      }
    }
  }
}
