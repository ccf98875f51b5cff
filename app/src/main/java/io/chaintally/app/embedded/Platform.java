package io.chaintally.app.embedded;

import com.google.common.io.Closer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.CommonClientConfigs;

/** Kafka, a schema registry and ClickHouse, all kept in one folder. */
public final class Platform implements AutoCloseable {
  private final Closer services = Closer.create();
  private final Ports ports;
  private final EmbeddedClickHouse clickHouse;

  public Platform(Path directory, Ports ports) throws Exception {
    this.ports = ports;
    try {
      // The three start side by side.
      clickHouse = new EmbeddedClickHouse(clickHouseDirectory(directory), ports);
      services.register(clickHouse::close);
      CompletableFuture<EmbeddedRegistry> registry =
          CompletableFuture.supplyAsync(
              () -> new EmbeddedRegistry(directory.resolve("schemas.json"), ports.registry()));
      services.register(() -> registry.join().close());
      services.register(
          new EmbeddedKafka(directory.resolve("kafka").toAbsolutePath(), ports.kafka())::close);
      registry.join();
      clickHouse.awaitReady();
    } catch (Exception e) {
      services.close();
      throw e;
    }
  }

  public static Path clickHouseDirectory(Path directory) {
    return directory.resolve("clickhouse");
  }

  public String kafka() {
    return Ports.LOOPBACK + ":" + ports.kafka();
  }

  public String registryUrl() {
    return "http://" + Ports.LOOPBACK + ":" + ports.registry();
  }

  public EmbeddedClickHouse clickHouse() {
    return clickHouse;
  }

  /** How the stages reach these services, with the right to write. */
  public Services services() {
    return new Services(
        Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, kafka()),
        registryUrl(),
        clickHouse.login(EmbeddedClickHouse.User.SINK),
        clickHouse.login(EmbeddedClickHouse.User.API));
  }

  @Override
  public void close() throws IOException {
    services.close();
  }
}
