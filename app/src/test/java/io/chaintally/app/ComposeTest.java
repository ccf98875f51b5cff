package io.chaintally.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Maps;
import io.chaintally.app.testing.Packages;
import io.chaintally.app.testing.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Compose file as Compose reads it, which takes no Docker engine. */
@Tag("full")
class ComposeTest {
  private static final Path DOCKER = Packages.ROOT.resolve("docker");
  private static final Map<String, String> FILLED_IN =
      Map.of(
          "NETWORK", "mainnet",
          "RPC", "http://node.example/node-key",
          "WRITER_PASSWORD", "writer-secret",
          "API_PASSWORD", "api-secret",
          "ANALYST_PASSWORD", "analyst-secret");

  @ParameterizedTest
  @ValueSource(strings = {"WRITER_PASSWORD", "API_PASSWORD", "ANALYST_PASSWORD"})
  void aPasswordThatIsLeftOutIsRefused(String name) throws Exception {
    try (Program compose = config(Maps.filterKeys(FILLED_IN, key -> !key.equals(name)))) {
      assertThat(compose.awaitExit()).isNotZero();
      assertThat(compose.errors()).contains("Set " + name);
    }
  }

  @Test
  void everyServiceIsWatchedRestartedAndPublishedOnlyOnLoopback() throws Exception {
    JsonNode services = services();

    assertThat(services)
        .hasSize(7)
        .allSatisfy(
            service -> {
              assertThat(service.at("/healthcheck/test")).isNotEmpty();
              assertThat(service.path("restart").asText()).isEqualTo("unless-stopped");
              assertThat(service.path("ports"))
                  .allMatch(port -> port.path("host_ip").asText().equals("127.0.0.1"));
            });
    assertThat(services.findValuesAsText("image"))
        .hasSize(3)
        .allMatch(image -> image.matches(".*:\\d+\\.\\d+\\.[\\d.]+"));
    assertThat(services.findParents("bind"))
        .hasSize(2)
        .allSatisfy(mount -> assertThat(Path.of(mount.get("source").asText())).isRegularFile());
  }

  @Test
  void aSecretReachesOnlyTheServicesThatNeedIt() throws Exception {
    JsonNode services = services();

    assertThat(thatKnow("writer-secret", services))
        .containsOnly("clickhouse", "ingest", "topology", "sink");
    assertThat(thatKnow("api-secret", services)).containsOnly("clickhouse", "api");
    assertThat(thatKnow("analyst-secret", services)).containsOnly("clickhouse");
    assertThat(thatKnow("node-key", services)).containsOnly("ingest");
  }

  @Test
  void onlyTheSinkHoldsTheBackups() throws Exception {
    assertThat(thatKnow("/backups", services())).containsOnly("sink");
  }

  private static List<String> thatKnow(String secret, JsonNode services) {
    return services.properties().stream()
        .filter(service -> service.getValue().toString().contains(secret))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static JsonNode services() throws Exception {
    try (Program compose = config(FILLED_IN)) {
      return new ObjectMapper().readTree(compose.awaitSuccess()).get("services");
    }
  }

  /** COMPOSE_PROGRAM names a Compose that is no plugin of the docker command. */
  private static Program config(Map<String, String> variables) throws Exception {
    String program = System.getenv("COMPOSE_PROGRAM");
    List<String> command =
        new ArrayList<>(program == null ? List.of("docker", "compose") : List.of(program));
    command.addAll(List.of("--env-file", "example.env", "config", "--format", "json"));
    return new Program(DOCKER, variables, command);
  }
}
