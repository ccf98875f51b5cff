package io.chaintally.app.embedded;

import com.google.common.io.Closer;
import com.google.common.net.HostAndPort;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The addresses of the embedded services.
 *
 * @param advertised by which other hosts reach this one, or null if they cannot
 */
public record Ports(
    String host,
    @Nullable String advertised,
    int api,
    int kafka,
    int registry,
    int clickHouse,
    int clickHouseNative) {
  public static final String LOOPBACK = "127.0.0.1";

  public static Ports anyFree() {
    return anyFree(null);
  }

  /** On loopback. With an advertised host, Kafka and the registry ask for logins even so. */
  public static Ports anyFree(@Nullable String advertised) {
    try (Picker picker = new Picker()) {
      return new Ports(
          LOOPBACK,
          advertised,
          picker.any(),
          picker.any(),
          picker.any(),
          picker.any(),
          picker.any());
    }
  }

  /** Where users reach a service, from other hosts too if they can. */
  public HostAndPort publicAddress(int port) {
    return HostAndPort.fromParts(advertised == null ? host : advertised, port);
  }

  /** Where a client on this machine reaches a service that listens on {@link #host}. */
  public String url(int port) {
    return new Listener(host, port).url();
  }

  /** Where one service listens. */
  public record Listener(String host, int port) {
    /** For a client on this machine. */
    public String url() {
      String reachable =
          new InetSocketAddress(host, 0).getAddress().isAnyLocalAddress() ? LOOPBACK : host;
      return "http://" + HostAndPort.fromParts(reachable, port);
    }
  }

  /** Holds each port that it picks until it is closed, so that no two are the same. */
  public static final class Picker implements AutoCloseable {
    private final Closer sockets = Closer.create();

    public int any() {
      return take(LOOPBACK, 0, "");
    }

    /**
     * Picks this port or fails.
     *
     * @param port 0 for any that is free
     */
    public int take(String host, int port, String option) {
      try {
        InetAddress address = InetAddress.getByName(host);
        return sockets
            .register(port == 0 ? anyFree(address) : new ServerSocket(port, 1, address))
            .getLocalPort();
      } catch (IOException | IllegalArgumentException e) {
        if (e instanceof BindException && String.valueOf(e.getMessage()).contains("in use")) {
          throw new Failure(
              "Port %d is in use".formatted(port),
              "Stop what listens there, or pass another with %s (0 takes a free one)"
                  .formatted(option),
              e);
        }
        throw new Failure(
            "Cannot listen on %s port %d (%s)".formatted(host, port, e.getMessage()),
            "Check --listen and " + option,
            e);
      }
    }

    /**
     * Below the system's own choices, which an outgoing connection could take before the service.
     */
    private static ServerSocket anyFree(InetAddress address) throws IOException {
      for (int attempt = 1; ; attempt++) {
        try {
          return new ServerSocket(ThreadLocalRandom.current().nextInt(10_000, 32_768), 1, address);
        } catch (BindException e) {
          if (attempt == 100) {
            throw e;
          }
        }
      }
    }

    public int prefer(String host, int port) {
      try {
        return take(host, port, "");
      } catch (Failure busy) {
        return take(host, 0, "the ports");
      }
    }

    @Override
    public void close() {
      try {
        sockets.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
