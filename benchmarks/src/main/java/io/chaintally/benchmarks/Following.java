package io.chaintally.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.simnode.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** A Chaintally that follows a node's head, from its command until this is closed. */
final class Following implements AutoCloseable {
  static final String PREFIX = "/api/v1/" + Running.NETWORK;

  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final Running running;
  private final Processes processes;
  private final URI api;
  private final Duration startUp;

  /** Returns once the API has answered. */
  Following(Path folder, URI node, String... options) throws Exception {
    running = new Running(folder.resolve("data"));
    processes = new Processes(folder);
    Running.build(processes);
    Stopwatch stopwatch = Stopwatch.createStarted();
    processes.start(running.command(node.toString()).add(options).build(), Map.of());
    awaitHeight(0, Duration.ofMillis(50));
    startUp = stopwatch.elapsed();
    api = URI.create(file("endpoints.json").required("api").asText());
  }

  Running running() {
    return running;
  }

  URI api() {
    return api;
  }

  Duration startUp() {
    return startUp;
  }

  @CanIgnoreReturnValue
  long awaitHeight(long height, Duration poll) throws IOException, InterruptedException {
    long seen = -1;
    for (Stopwatch waited = Stopwatch.createStarted(); ; Thread.sleep(poll.toMillis())) {
      long indexed = running.height().orElse(-1);
      if (indexed >= height) {
        return indexed;
      }
      processes.requireAlive();
      if (indexed > seen) {
        seen = indexed;
        waited.reset().start();
      }
      if (waited.elapsed().compareTo(PATIENCE) > 0) {
        throw processes.failure("Block " + height + " was not indexed in time");
      }
    }
  }

  /** Once the chain stands still, every token is audited. */
  void awaitAudits() throws IOException, InterruptedException {
    while (!get("/status").at("/data/done").asBoolean()) {
      Thread.sleep(1_000);
    }
  }

  /** The body of a successful answer, for a path under the network's prefix or for /api. */
  byte[] bytes(String path) throws IOException, InterruptedException {
    return send(
        HttpRequest.newBuilder(api.resolve(path.startsWith("/api?") ? path : PREFIX + path)));
  }

  JsonNode get(String path) throws IOException, InterruptedException {
    return Json.read(bytes(path));
  }

  /** Runs a statement as the sink's user. */
  @CanIgnoreReturnValue
  String write(String sql, Map<String, Object> parameters)
      throws IOException, InterruptedException {
    StringBuilder url = new StringBuilder(file("endpoints.json").at("/clickhouse/url").asText());
    url.append("/?wait_end_of_query=1&optimize_on_insert=0&min_insert_block_size_bytes=0");
    url.append("&max_insert_threads=1&database=").append(Running.NETWORK);
    parameters.forEach(
        (name, value) -> url.append("&param_").append(name).append('=').append(value));
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url.toString()))
            .header("X-ClickHouse-User", "sink")
            .header("X-ClickHouse-Key", file("clickhouse/passwords.json").required("sink").asText())
            .POST(HttpRequest.BodyPublishers.ofString(sql));
    return new String(send(request), UTF_8).strip();
  }

  /** Of all its processes so far. */
  Duration cpu() {
    ResourceMeter meter = new ResourceMeter();
    meter.sample(processes.withDescendants());
    return meter.cpu();
  }

  @Override
  public void close() {
    processes.close();
  }

  private JsonNode file(String name) throws IOException {
    return Json.read(Files.readAllBytes(running.data().resolve(name)));
  }

  private static byte[] send(HttpRequest.Builder request) throws IOException, InterruptedException {
    var response =
        Loopback.HTTP.send(
            request.timeout(PATIENCE).build(), HttpResponse.BodyHandlers.ofByteArray());
    if (response.statusCode() != 200) {
      throw new IOException(
          response.uri().getPath() + " gave " + new String(response.body(), UTF_8));
    }
    return response.body();
  }
}
