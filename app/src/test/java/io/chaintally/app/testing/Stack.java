package io.chaintally.app.testing;

import io.chaintally.app.LogFile;
import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.app.embedded.Platform;
import io.chaintally.app.embedded.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One real Kafka broker, registry and ClickHouse for all tests, which differ by network name. */
public final class Stack {
  private static final Path DIRECTORY = newDirectory();
  private static final Platform PLATFORM = start();

  private Stack() {}

  public static Platform platform() {
    return PLATFORM;
  }

  /** The options that name it as outside services. */
  public static List<String> options() {
    ClickHouseLogin login = PLATFORM.services().writer();
    return List.of(
        "--kafka=" + PLATFORM.kafka(),
        "--schema-registry=" + PLATFORM.registryUrl(),
        "--clickhouse=" + login.url(),
        "--clickhouse-user=" + login.user(),
        "--clickhouse-password=" + login.password());
  }

  public static Path directory() {
    return DIRECTORY;
  }

  private static Path newDirectory() {
    try {
      // Tests can run in several processes.
      return Files.createTempDirectory(Path.of("target").toAbsolutePath(), "test-stack");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Platform start() {
    try {
      LogFile.attach(DIRECTORY);
      return new Platform(DIRECTORY, Ports.anyFree());
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
