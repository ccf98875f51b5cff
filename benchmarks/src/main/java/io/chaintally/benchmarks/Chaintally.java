package io.chaintally.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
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
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Chaintally as a user runs it. Without traces it does the same work as Atlas. */
record Chaintally(Path launcher, boolean traces) implements Contestant {
  static final String NAME = "chaintally";
  static final String NAME_WITH_TRACES = "chaintally-traces";
  private static final String NETWORK = "bench";

  @Override
  public String name() {
    return traces ? NAME_WITH_TRACES : NAME;
  }

  @Override
  public void prepare(Track track, Processes processes) throws IOException, InterruptedException {
    // The launcher builds what is missing, which is no part of the start-up time.
    processes.run(List.of(launcher.toString(), "--help"));
    Files.writeString(genesis(track), track.chain().genesisJson());
  }

  @Override
  public void start(Track track, Processes processes) throws IOException {
    var command =
        ImmutableList.<String>builder()
            .add(launcher.toString(), "run", "--rpc", track.nodeUrl(), "--network", NETWORK)
            .add("--to", String.valueOf(track.blocks()), "--data", data(track).toString())
            .add("--port", "0", "--kafka-port", "0", "--clickhouse-port", "0");
    if (traces) {
      command.add("--genesis", genesis(track).toString());
    }
    processes.start(command.build(), Map.of());
  }

  @Override
  public OptionalLong progress(Track track) throws InterruptedException {
    Optional<JsonNode> endpoints = endpoints(track);
    if (endpoints.isEmpty()) {
      return OptionalLong.empty();
    }
    URI api = URI.create(endpoints.get().required("api").asText());
    return Loopback.get(api.resolve("/api/v1/" + NETWORK + "/status")).stream()
        .mapToLong(status -> status.at("/data/indexedHeight").asLong(0))
        .findFirst();
  }

  @Override
  public Optional<Balances> balances(Track track) throws IOException, InterruptedException {
    JsonNode login = endpoints(track).orElseThrow().required("clickhouse");
    String query =
        "SELECT token, address, balance FROM " + NETWORK + ".balances FORMAT TabSeparated";
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(login.required("url").asText()))
            .header("X-ClickHouse-User", login.required("user").asText())
            .header("X-ClickHouse-Key", login.required("password").asText())
            .timeout(Duration.ofMinutes(2))
            .POST(HttpRequest.BodyPublishers.ofString(query))
            .build();
    Balances balances = new Balances();
    for (String row :
        Loopback.HTTP.send(request, HttpResponse.BodyHandlers.ofLines()).body().toList()) {
      List<String> cells = Splitter.on('\t').splitToList(row);
      // ClickHouse can report an error in the middle of a successful answer.
      checkState(cells.size() == 3, "ClickHouse answered: %s", row);
      balances.add(cells.get(0), cells.get(1), cells.get(2));
    }
    return Optional.of(balances);
  }

  @Override
  public Disk disk(Track track) throws IOException {
    return new Disk(
        Processes.megabytesIn(data(track).resolve("clickhouse")),
        Processes.megabytesIn(data(track)));
  }

  private static Optional<JsonNode> endpoints(Track track) {
    try {
      return Optional.of(Json.read(Files.readAllBytes(data(track).resolve("endpoints.json"))))
          .filter(JsonNode::isObject);
    } catch (IOException notWrittenYet) {
      return Optional.empty();
    }
  }

  private static Path data(Track track) {
    return track.folder().resolve("data");
  }

  private static Path genesis(Track track) {
    return track.folder().resolve("genesis.json");
  }
}
