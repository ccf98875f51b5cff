package io.chaintally.ingest.evm.nft;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/**
 * One server on loopback that stands for every host. Its wire asks no real resolver and leads every
 * socket to that server, so nothing else is reached even if the guard is broken.
 */
final class FakeInternet implements AutoCloseable {
  /** What a name has unless a test says otherwise. It is only a label here. */
  static final String PUBLIC = "11.22.33.44";

  final Map<String, Supplier<List<String>>> names = new ConcurrentHashMap<>();
  final List<String> connections = new CopyOnWriteArrayList<>();
  final List<HttpExchange> requests = new CopyOnWriteArrayList<>();
  private final Map<String, HttpHandler> paths = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  FakeInternet() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            requests.add(exchange);
            paths
                .getOrDefault(
                    exchange.getRequestURI().getRawPath(), any -> any.sendResponseHeaders(404, -1))
                .handle(exchange);
          }
        });
    server.start();
  }

  InetSocketAddress address() {
    return server.getAddress();
  }

  Wire wire() {
    return new Wire(
        this::lookUp,
        target -> {
          connections.add(target.getAddress().getHostAddress());
          return address();
        });
  }

  void on(String path, HttpHandler handler) {
    paths.put(path, handler);
  }

  void serve(String path, String text) {
    serve(path, text.getBytes(UTF_8));
  }

  void serve(String path, byte[] body) {
    on(
        path,
        exchange -> {
          exchange.getResponseHeaders().add("Content-Type", "text/html");
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
        });
  }

  void answer(String path, int status, String header, String value) {
    on(
        path,
        exchange -> {
          exchange.getResponseHeaders().add(header, value);
          exchange.sendResponseHeaders(status, -1);
        });
  }

  void redirect(String path, String to) {
    answer(path, 302, "Location", to);
  }

  List<String> asked() {
    return Lists.transform(
        requests, each -> each.getRequestHeaders().getFirst("Host") + each.getRequestURI());
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }

  private List<InetAddress> lookUp(String name) throws UnknownHostException {
    List<String> addresses = names.getOrDefault(name, () -> List.of(PUBLIC)).get();
    if (addresses.isEmpty()) {
      throw new UnknownHostException(name);
    }
    return addresses.stream().map(InetAddresses::forString).toList();
  }
}
