package io.chaintally.app.embedded;

import com.fasterxml.jackson.core.type.TypeReference;
import com.google.common.io.Closer;
import io.chaintally.app.Endpoints;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.CommonClientConfigs;

/** Kafka, a schema registry and ClickHouse, all kept in one folder. */
public final class Platform implements AutoCloseable {
  private static final String SERVICES = "services.json";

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
      PrivateFiles.write(directory.resolve(SERVICES), services());
    } catch (Exception e) {
      services.close();
      throw e;
    }
  }

  public static Path clickHouseDirectory(Path directory) {
    return directory.resolve("clickhouse");
  }

  /** The {@link #services} of an instance that another process runs from this folder. */
  public static Services servicesOf(Path directory, Endpoints running) {
    return PrivateFiles.read(directory.resolve(SERVICES), new TypeReference<Services>() {})
        .filter(services -> services.writer().url().equals(running.clickhouse().url()))
        .orElseThrow(
            () ->
                new Failure(
                    "The instance in %s is starting or has stopped".formatted(directory),
                    "Try again"));
  }

  /** How users reach these services, with the right to read. */
  public Endpoints endpoints(String apiUrl) {
    return new Endpoints(
        apiUrl, kafka(), registryUrl(), clickHouse.login(EmbeddedClickHouse.User.ANALYST));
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
