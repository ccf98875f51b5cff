package io.chaintally.app.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.InetAddresses;
import com.google.common.net.InternetDomainName;
import io.chaintally.app.embedded.Ports;
import io.chaintally.schemas.Failure;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the embedded services listen. */
final class PortOptions {
  private static final int API = 8080;
  private static final int KAFKA = 9092;
  private static final int REGISTRY = 8081;
  private static final int CLICKHOUSE = 8123;
  private static final int CLICKHOUSE_NATIVE = 9000;

  @Option(
      names = "--listen",
      paramLabel = "HOST",
      description =
          "Where the services listen (default: ${DEFAULT-VALUE}). Off loopback, Kafka and the registry need a login.")
  private String host = Ports.LOOPBACK;

  @Option(
      names = "--advertise",
      paramLabel = "HOST",
      description =
          "How other hosts reach this one (default: --listen, or for 0.0.0.0 this machine's first address).")
  private @Nullable String advertise;

  @Option(
      names = "--port",
      paramLabel = "N",
      description =
          "The API's port (default: 8080), or that of another stage's health and metrics (default: none). For any port, 0 takes a free one.")
  private @Nullable Integer api;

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

  boolean hasPort() {
    return api != null;
  }

  /** For a process that embeds nothing. */
  Ports.Listener pickApi() {
    try (Ports.Picker picker = new Ports.Picker()) {
      return new Ports.Listener(host, picker.take(host, requireNonNullElse(api, API), "--port"));
    }
  }

  Ports pick() {
    try (Ports.Picker picker = new Ports.Picker()) {
      int apiPort = picker.take(host, requireNonNullElse(api, API), "--port");
      int kafkaPort = picker.take(host, kafka, "--kafka-port");
      int httpPort = picker.take(host, clickHouse, "--clickhouse-port");
      int registryPort =
          registry != null
              ? picker.take(host, registry, "--registry-port")
              : picker.prefer(host, kafka == KAFKA ? REGISTRY : 0);
      int nativePort =
          clickHouseNative != null
              ? picker.take(host, clickHouseNative, "--clickhouse-native-port")
              : picker.prefer(host, clickHouse == CLICKHOUSE ? CLICKHOUSE_NATIVE : 0);
      return new Ports(host, advertised(), apiPort, kafkaPort, registryPort, httpPort, nativePort);
    }
  }

  /** Null if no other host can reach the services. A tunnel to loopback is told by --advertise. */
  private @Nullable String advertised() {
    if (advertise != null) {
      Usage.check(
          InetAddresses.isInetAddress(advertise)
              ? !InetAddresses.forString(advertise).isAnyLocalAddress()
              : InternetDomainName.isValid(advertise),
          "--advertise takes the name or address by which other hosts reach this one, without a port");
      return advertise;
    }
    InetAddress listening = new InetSocketAddress(host, 0).getAddress();
    if (listening.isLoopbackAddress()) {
      return null;
    }
    return listening.isAnyLocalAddress() ? firstAddress() : host;
  }

  /** The oldest interface is the machine's own: bridges and tunnels are added after it. */
  private static String firstAddress() {
    String remedy = "Name it with --advertise";
    try {
      return NetworkInterface.networkInterfaces()
          .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
          .flatMap(NetworkInterface::inetAddresses)
          .filter(
              each ->
                  each instanceof Inet4Address
                      && !each.isLoopbackAddress()
                      && !each.isLinkLocalAddress())
          .findFirst()
          .orElseThrow(
              () -> new Failure("This machine has no IPv4 address for other hosts", remedy))
          .getHostAddress();
    } catch (SocketException e) {
      throw new Failure("Cannot list this machine's addresses", remedy, e);
    }
  }
}
