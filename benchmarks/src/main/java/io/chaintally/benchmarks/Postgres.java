package io.chaintally.benchmarks;

import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A throw-away PostgreSQL server on loopback, from the binaries that are installed. */
record Postgres(Path data, int port, String password) {
  static final String USER = "bench";
  private static final String NOBODY = "65534";
  private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

  static Postgres start(Path parent, Processes processes) throws IOException, InterruptedException {
    Path home = Files.createDirectory(parent.resolve("postgres"));
    Postgres server =
        new Postgres(home.resolve("data"), Loopback.freePort(), UUID.randomUUID().toString());
    Path passwordFile = Files.writeString(home.resolve("password"), server.password());
    processes.run(List.of("chmod", "700", home.toString()));
    if (AS_ROOT) {
      processes.run(List.of("chown", "-R", NOBODY, home.toString()));
    }
    processes.run(
        server
            .command("initdb")
            .add("--username=" + USER, "--auth=scram-sha-256", "--pwfile=" + passwordFile)
            .add("--encoding=UTF8", "--no-locale", "--no-sync")
            .build());
    processes.start(
        server
            .command("postgres")
            .add("--listen_addresses=" + Loopback.HOST, "--port=" + server.port())
            .add("--unix_socket_directories=", "--shared_buffers=2GB")
            .build(),
        Map.of());
    while (!server.isUp()) {
      processes.requireAlive();
      Thread.sleep(100);
    }
    return server;
  }

  String url() {
    return "postgres://" + USER + ":" + password + "@" + location();
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:postgresql://" + location(), USER, password);
  }

  private String location() {
    return Loopback.HOST + ":" + port + "/postgres";
  }

  private boolean isUp() {
    try (Connection connection = connect()) {
      return connection.isValid(1);
    } catch (SQLException stillStarting) {
      return false;
    }
  }

  private ImmutableList.Builder<String> command(String program) throws IOException {
    var command = ImmutableList.<String>builder();
    if (AS_ROOT) {
      // PostgreSQL does not run as root.
      command.add("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups");
    }
    Path binary = Path.of(Processes.outputOf("pg_config", "--bindir"), program);
    return command.add(binary.toString(), "-D", data.toString());
  }
}
