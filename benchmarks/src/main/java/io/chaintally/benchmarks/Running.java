package io.chaintally.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import io.chaintally.simnode.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** A Chaintally in one data folder, started and asked as a user would. */
record Running(Path data) {
  static final String NETWORK = "bench";
  static final String LAUNCHER =
      Path.of(System.getProperty("chaintally.root", "."), "chaintally").toAbsolutePath().toString();

  /** The launcher builds what is missing, which is no part of the start-up time. */
  static void build(Processes processes) throws IOException, InterruptedException {
    processes.run(List.of(LAUNCHER, "--help"));
  }

  ImmutableList.Builder<String> command(String nodeUrl, long to) {
    return command(nodeUrl).add("--to", String.valueOf(to));
  }

  ImmutableList.Builder<String> command(String nodeUrl) {
    return ImmutableList.<String>builder()
        .add(LAUNCHER, "run", "--rpc", nodeUrl, "--network", NETWORK)
        .add("--data", data.toString())
        .add("--port", "0", "--kafka-port", "0", "--clickhouse-port", "0")
        // One client stands for many, and a slow answer is a figure to report.
        .add("--no-throttle", "--request-timeout", "60");
  }

  /** Empty while it starts. */
  OptionalLong height() throws InterruptedException {
    return get("/status").stream()
        .mapToLong(status -> status.at("/data/indexedHeight").asLong(0))
        .findFirst();
  }

  /** A route under the network's prefix. Empty unless it succeeds. */
  Optional<JsonNode> get(String route) throws InterruptedException {
    Optional<JsonNode> endpoints = endpoints();
    if (endpoints.isEmpty()) {
      return Optional.empty();
    }
    URI api = URI.create(endpoints.get().required("api").asText());
    return Loopback.get(api.resolve("/api/v1/" + NETWORK + route));
  }

  /** The rows as lines, with tabs between their values. */
  List<String> sql(String query) throws IOException, InterruptedException {
    return stream(query).toList();
  }

  Stream<String> stream(String query) throws IOException, InterruptedException {
    JsonNode login = endpoints().orElseThrow().required("clickhouse");
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(login.required("url").asText() + "/?database=" + NETWORK))
            .header("X-ClickHouse-User", login.required("user").asText())
            .header("X-ClickHouse-Key", login.required("password").asText())
            .timeout(Duration.ofMinutes(2))
            .POST(HttpRequest.BodyPublishers.ofString(query))
            .build();
    return Loopback.HTTP.send(request, HttpResponse.BodyHandlers.ofLines()).body();
  }

  private Optional<JsonNode> endpoints() {
    try {
      return Optional.of(Json.read(Files.readAllBytes(data.resolve("endpoints.json"))))
          .filter(JsonNode::isObject);
    } catch (IOException notWrittenYet) {
      return Optional.empty();
    }
  }
}
