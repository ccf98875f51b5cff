package io.chaintally.app.embedded;

import com.google.common.io.Closer;
import com.google.common.net.HostAndPort;
import io.chaintally.app.Endpoints;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Kafka, a schema registry and ClickHouse, all kept in one folder. */
public final class Platform implements AutoCloseable {

  private final Closer services = Closer.create();
  private final Ports ports;
  private final @Nullable Logins logins;
  private final KafkaAccess kafkaAccess;
  private final EmbeddedClickHouse clickHouse;

  public Platform(Path directory, Ports ports) throws Exception {
    this.ports = ports;
    logins = ports.advertised() == null ? null : Logins.keptIn(directory.resolve("logins.json"));
    kafkaAccess = kafkaAccess(ports, logins);
    try {
      // The three start side by side.
      clickHouse = new EmbeddedClickHouse(clickHouseDirectory(directory), ports);
      services.register(clickHouse::close);
      CompletableFuture<EmbeddedRegistry> registry =
          CompletableFuture.supplyAsync(
              () ->
                  new EmbeddedRegistry(
                      schemasFile(directory), ports.host(), ports.registry(), logins));
      services.register(() -> registry.join().close());
      services.register(
          new EmbeddedKafka(directory.resolve("kafka").toAbsolutePath(), kafkaAccess)::close);
      kafkaAccess.admitConsumers();
      registry.join();
      clickHouse.awaitReady();
      services().saveIn(directory);
    } catch (Exception e) {
      services.close();
      throw e;
    }
  }

  public static Path schemasFile(Path directory) {
    return directory.resolve("schemas.json");
  }

  public static Path clickHouseDirectory(Path directory) {
    return directory.resolve("clickhouse");
  }

  /** How users reach these services, with the right to read. */
  public Endpoints endpoints(String apiUrl) {
    return new Endpoints(
        apiUrl,
        kafka(),
        registryUrl(),
        clickHouse.login(EmbeddedClickHouse.User.ANALYST),
        logins == null
            ? null
            : new Endpoints.ConsumerLogin(
                logins.consumer().user(),
                logins.consumer().password(),
                KafkaAccess.PROTOCOL,
                KafkaAccess.MECHANISM.mechanismName()));
  }

  public String kafka() {
    return ports.publicAddress(ports.kafka()).toString();
  }

  public String registryUrl() {
    return "http://" + ports.publicAddress(ports.registry());
  }

  public EmbeddedClickHouse clickHouse() {
    return clickHouse;
  }

  /** How the stages reach these services, with the right to write. */
  public Services services() {
    return new Services(
        kafkaAccess.stageSettings(),
        stagesRegistryUrl(),
        clickHouse.login(EmbeddedClickHouse.User.SINK),
        clickHouse.login(EmbeddedClickHouse.User.API));
  }

  @Override
  public void close() throws IOException {
    services.close();
  }

  private String stagesRegistryUrl() {
    String url = ports.url(ports.registry());
    return logins == null
        ? url
        : HttpUrl.get(url)
            .newBuilder()
            .username(logins.stages().user())
            .password(logins.stages().password())
            .toString();
  }

  private static KafkaAccess kafkaAccess(Ports ports, @Nullable Logins logins) {
    HostAndPort listening = HostAndPort.fromParts(ports.host(), ports.kafka());
    if (logins == null) {
      return new KafkaAccess.Local(listening);
    }
    try (Ports.Picker picker = new Ports.Picker()) {
      HostAndPort stages = HostAndPort.fromParts(Ports.LOOPBACK, picker.any());
      return new KafkaAccess.Open(listening, ports.publicAddress(ports.kafka()), stages, logins);
    }
  }
}
