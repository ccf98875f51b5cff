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

/** The ports of the embedded services. */
public record Ports(
    String host, int api, int kafka, int registry, int clickHouse, int clickHouseNative) {
  /** Kafka and the registry have no login, so they listen nowhere else. */
  public static final String LOOPBACK = "127.0.0.1";

  public static Ports anyFree() {
    try (Picker picker = new Picker()) {
      return new Ports(
          LOOPBACK, picker.any(), picker.any(), picker.any(), picker.any(), picker.any());
    }
  }

  /** Where a client on this machine reaches a service that listens on {@link #host}. */
  public String url(int port) {
    String reachable =
        new InetSocketAddress(host, 0).getAddress().isAnyLocalAddress() ? LOOPBACK : host;
    return "http://" + HostAndPort.fromParts(reachable, port);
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
        return sockets
            .register(new ServerSocket(port, 1, InetAddress.getByName(host)))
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
