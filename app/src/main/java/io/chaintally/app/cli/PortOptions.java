package io.chaintally.app.cli;

import io.chaintally.app.embedded.Ports;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the embedded services listen. */
final class PortOptions {
  private static final int KAFKA = 9092;
  private static final int REGISTRY = 8081;
  private static final int CLICKHOUSE = 8123;
  private static final int CLICKHOUSE_NATIVE = 9000;

  @Option(
      names = "--listen",
      paramLabel = "HOST",
      description = "Where the API and ClickHouse listen (default: ${DEFAULT-VALUE}).")
  private String host = Ports.LOOPBACK;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The API's port (default: ${DEFAULT-VALUE}). For any port, 0 takes a free one.")
  private int api = 8080;

  @Option(names = "--kafka-port", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int kafka = KAFKA;

  @Option(
      names = "--registry-port",
      paramLabel = "N",
      description = "Default: 8081 if that is free and Kafka has its default port, else any.")
  private @Nullable Integer registry;

  @Option(
      names = "--clickhouse-port",
      paramLabel = "N",
      description = "HTTP. Default: ${DEFAULT-VALUE}.")
  private int clickHouse = CLICKHOUSE;

  @Option(
      names = "--clickhouse-native-port",
      paramLabel = "N",
      description = "Default: 9000 if that is free and HTTP has its default port, else any.")
  private @Nullable Integer clickHouseNative;

  Ports pick() {
    try (Ports.Picker picker = new Ports.Picker()) {
      int apiPort = picker.take(host, api, "--port");
      int kafkaPort = picker.take(Ports.LOOPBACK, kafka, "--kafka-port");
      int httpPort = picker.take(host, clickHouse, "--clickhouse-port");
      int registryPort =
          registry != null
              ? picker.take(Ports.LOOPBACK, registry, "--registry-port")
              : picker.prefer(Ports.LOOPBACK, kafka == KAFKA ? REGISTRY : 0);
      int nativePort =
          clickHouseNative != null
              ? picker.take(host, clickHouseNative, "--clickhouse-native-port")
              : picker.prefer(host, clickHouse == CLICKHOUSE ? CLICKHOUSE_NATIVE : 0);
      return new Ports(host, apiPort, kafkaPort, registryPort, httpPort, nativePort);
    }
  }
}
