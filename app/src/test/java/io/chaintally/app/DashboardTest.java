package io.chaintally.app;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.clickhouse.client.api.Client;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.chaintally.app.embedded.Ports;
import io.chaintally.app.testing.Chaintally;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Packages;
import io.chaintally.app.testing.Program;
import io.chaintally.app.testing.Scrape;
import io.chaintally.app.testing.Stack;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.sink.Migrations;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real Prometheus scrapes a real run, and answers each query of the dashboard and the alerts. */
@Tag("full")
class DashboardTest {
  private static final Path ALERTS = Packages.ROOT.resolve("docker/prometheus/alerts.yaml");
  private static final Path DASHBOARD = Packages.ROOT.resolve("docker/grafana/chaintally.json");
  private static final String NETWORK = "watched";

  private final EvmChain chain = new EvmChain(ChainConfig.small(62));
  private final Ports ports = Ports.anyFree();
  private final String api = ports.url(ports.api());
  private final int prometheusPort = ports.registry();

  @Test
  void everyQueryGivesDataAndAlertsFireOnlyInTrouble(@TempDir Path folder) throws Exception {
    chain.mine(150);
    // A stored network that this run does not index.
    try (Client clickHouse = Stack.platform().services().writer().connect()) {
      Migrations.apply(clickHouse, "dormant", false);
      new Catalog(clickHouse).put("dormant", new StoredNetwork(EvmFormat.NAME, 1, null, Map.of()));
    }
    try (EvmNode node = EvmNode.start(chain);
        Chaintally run =
            Chaintally.start(
                "run",
                "--network",
                NETWORK,
                "--rpc",
                node.url(),
                "--port",
                ports.api(),
                "--data",
                folder.resolve("data"),
                "--backup-dir",
                folder.resolve("backups"),
                "--disk-reserve",
                0.001,
                Stack.options());
        Program prometheus = startPrometheus(folder)) {
      run.awaitOutput("up to date");
      prometheus.awaitText("ready to receive web requests");
      Map<String, String> alerts = alerts();
      List<String> queries = new ArrayList<>(dashboardQueries());
      alerts.values().forEach(rule -> queries.add(rule.replaceFirst(" (==|<|>) [\\d.]+$", "")));

      eventually(
          () -> {
            assertThat(Indexer.askAt(api + "/api/v1/" + NETWORK + "/status").status())
                .isEqualTo(200);
            assertThat(queries)
                .hasSizeGreaterThan(30)
                .filteredOn(query -> !givesData(query))
                .isEmpty();
            assertThat(Maps.filterValues(alerts, this::givesData)).isEmpty();
          });
      assertThat(Indexer.askAt(api + "/health/ready").status()).isEqualTo(200);
      assertThat(Indexer.askAt(api + "/health/ready?network=dormant").status()).isEqualTo(503);
      assertThat(Chaintally.run("status", "--api", api, "--network", "dormant").out())
          .containsPattern("sink +silent")
          .contains("No sink has reported lately");
      Files.writeString(folder.resolve("metrics"), Scrape.of(api).text());
      Program.run(folder, "sh", "-c", "promtool check metrics < metrics");
      Program.run(folder, "promtool", "check", "rules", ALERTS.toString());

      node.faults().refuse(500, "down", null);
      eventually(
          () ->
              assertThat(Maps.filterValues(alerts, this::givesData))
                  .containsOnlyKeys(
                      "ChaintallyNotReady", "ChaintallyStageHalted", "ChaintallyProviderOut"));
    }
  }

  private Program startPrometheus(Path folder) throws IOException {
    Files.writeString(
        folder.resolve("prometheus.yml"),
        """
        global: {scrape_interval: 1s}
        scrape_configs:
          - job_name: chaintally
            static_configs: [{targets: ["127.0.0.1:%d"]}]
        """
            .formatted(ports.api()));
    return new Program(
        folder,
        Map.of(),
        List.of(
            "prometheus",
            "--config.file=prometheus.yml",
            "--storage.tsdb.path=series",
            "--web.listen-address=127.0.0.1:" + prometheusPort));
  }

  private static List<String> dashboardQueries() throws IOException {
    JsonNode dashboard = new ObjectMapper().readTree(DASHBOARD.toFile());
    List<String> queries = new ArrayList<>(dashboard.findValuesAsText("expr"));
    queries.add(
        dashboard
            .at("/templating/list/1/query")
            .asText()
            .replaceFirst("label_values\\((\\w+), (\\w+)\\)", "$1{$2=~\".+\"}"));
    return Lists.transform(
        queries, query -> query.replace("$network", NETWORK).replace("$__rate_interval", "1m"));
  }

  private static Map<String, String> alerts() throws IOException {
    return new YAMLMapper()
        .readTree(ALERTS.toFile()).findParents("alert").stream()
            .collect(
                Collectors.toMap(
                    rule -> rule.get("alert").asText(), rule -> rule.get("expr").asText()));
  }

  /** The query must parse. */
  private boolean givesData(String query) {
    JsonNode answer =
        Indexer.askAt(
                ports.url(prometheusPort)
                    + "/api/v1/query?query="
                    + URLEncoder.encode(query, UTF_8))
            .body();
    checkState(answer.path("status").asText().equals("success"), "%s gave %s", query, answer);
    return answer.findValues("value").stream()
        .anyMatch(value -> !value.get(1).asText().equals("NaN"));
  }

  private static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(assertion);
  }
}
