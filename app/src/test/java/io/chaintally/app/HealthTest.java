package io.chaintally.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import io.chaintally.api.Host;
import io.chaintally.api.Metrics;
import io.chaintally.api.Network;
import io.chaintally.api.Report;
import io.chaintally.api.server.Access;
import io.chaintally.api.server.ApiServer;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.app.embedded.EmbeddedClickHouse;
import io.chaintally.app.embedded.Ports;
import io.chaintally.app.testing.Chaintally;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Scrape;
import io.chaintally.app.testing.Stack;
import io.chaintally.app.testing.Tables;
import io.chaintally.chains.Scope;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Status, readiness and metrics: in the process that indexes, and in an API apart from it. */
class HealthTest {
  private final EvmChain chain = new EvmChain(ChainConfig.small(61));

  /** An API that has only ClickHouse. */
  private record Apart(ApiServer server, String url) implements AutoCloseable {
    static Apart of(ClickHouseLogin login, Host host, String... networks) {
      List<Network> served =
          Stream.of(networks)
              .map(name -> new Network(name, new EvmFormat(), false, Scope.FULL, null))
              .toList();
      ApiServer server =
          new ApiServer(
              login.connect(),
              () -> served,
              Duration.ofMinutes(2),
              host,
              ApiSettings.DEFAULT.with(Access.PRIVATE));
      return new Apart(server, "http://127.0.0.1:" + server.start(Ports.LOOPBACK, 0));
    }

    static Apart of(String network, Duration maxLag) {
      Host host = new Host(new Metrics(), maxLag, () -> null, Map.of());
      return of(Stack.platform().services().reader(), host, network);
    }

    JsonNode status(String network) {
      return Indexer.askAt(url + "/api/v1/" + network + "/status").body().get("data");
    }

    @Override
    public void close() {
      server.close();
    }
  }

  @Test
  void anApiApartFollowsTheStagesThroughTroubleAndBack() throws Exception {
    chain.mine(20);
    try (EvmNode node = EvmNode.start(chain)) {
      Indexer.Setup setup = Indexer.of(node.url() + "/?key=secret-key").shards(2);
      String name = setup.network();
      try (Apart api = Apart.of(name, Duration.ofSeconds(1))) {
        assertThat(whyNotReady(api.url())).contains("tables are not set up");
        try (Indexer indexer = setup.start()) {
          awaitReady(indexer, api.url());
          indexer.awaitUntil(() -> api.status(name).get("done").asBoolean());
          assertThat(api.status(name).findValuesAsText("state"))
              .containsExactly("running", "running", "running", "ok");
          assertMetricsOfAnIdleChain(indexer, api);

          node.faults().refuse(500, "No plan for secret-key", null);
          indexer.awaitUntil(() -> whyNotReady(api.url()).contains("Block 21 is waiting"));
          indexer.awaitUntil(() -> api.status(name).at("/providers/0/failures").asInt() > 0);
          assertThat(api.status(name).toString() + Scrape.of(api.url()).text())
              .contains("paused")
              .doesNotContain("secret-key");
          assertThat(
                  Resources.toString(URI.create(api.url() + "/" + name + "/blocks").toURL(), UTF_8))
              .contains("not up to date: pages show block 20", "Block 21 is waiting")
              .doesNotContain("secret-key");
          node.faults().serve();
          awaitReady(indexer, api.url());

          // A sink that is stuck and does not know it.
          String stall = "ALTER TABLE _commits %s CONSTRAINT slow %s";
          indexer.sql(stall.formatted("ADD", "CHECK sleep(3) = 0"), EmbeddedClickHouse.User.SINK);
          chain.mine(1);
          indexer.awaitUntil(() -> whyNotReady(api.url()).contains("--max-lag allows 1"));
          indexer.sql(stall.formatted("DROP", ""), EmbeddedClickHouse.User.SINK);
          awaitReady(indexer, api.url());
        }
        await().until(() -> whyNotReady(api.url()).contains("The sink was shut down"));
        assertOldReportsAreBoundedAndSilent(name, api);
      }
    }
  }

  private void assertMetricsOfAnIdleChain(Indexer indexer, Apart api) throws Exception {
    Scrape apart = Scrape.of(api.url());
    assertThat(apart.values("provider_requests_total").get(0)).isPositive();
    indexer.awaitUntil(
        () -> {
          Scrape own = Scrape.of(indexer.apiUrl());
          return own.shows(20, "indexed_height", "network=" + indexer.network())
              && own.shows(20, "head_height")
              && own.shows(0, "stage_lag_blocks", "stage=ingest")
              && own.shows(0, "stage_lag_frames", "stage=topology")
              && own.shows(0, "stage_lag_frames", "stage=sink")
              && own.shows(1, "topology_shard", "shard=1")
              && own.values("indexed_block_age_seconds").size() == 1;
        });
  }

  private static void assertOldReportsAreBoundedAndSilent(String name, Apart api) {
    Tables tables = new Tables(Stack.platform().services().writer(), name);
    tables.sql(
        """
        INSERT INTO _reports SELECT toString(number), '{}', now64() - 60 FROM numbers(300)
        SETTINGS max_block_size = 1, min_insert_block_size_rows = 1
        """);
    tables.sql("INSERT INTO _reports SELECT 'last', '{}', now64() - 60");
    assertThat(tables.number("SELECT count() FROM _reports")).isLessThanOrEqualTo(256);
    await().until(() -> whyNotReady(api.url()).contains("No topology has reported lately"));
    assertThat(api.status(name).findValuesAsText("state")).containsOnly("silent");
  }

  @Test
  void whileTheDiskIsLowTheHeadStillMovesAndTheBacklogShows() throws Exception {
    chain.mine(20);
    try (EvmNode node = EvmNode.start(chain);
        Indexer indexer = new Indexer(Indexer.of(node.url()).plan(), 1L << 60);
        Apart api = Apart.of(indexer.network(), Host.DEFAULT_MAX_LAG)) {
      indexer.awaitUntil(() -> whyNotReady(api.url()).contains("less than the reserve"));
      chain.mine(5);
      indexer.awaitUntil(() -> api.status(indexer.network()).get("headHeight").asInt() == 25);

      Indexer.Reply ready = Indexer.askAt(api.url() + "/health/ready");
      assertThat(ready.contentType()).isEqualTo("application/problem+json");
      assertThat(ready.body().get("causes").findValuesAsText("detail"))
          .hasSize(2)
          .contains("A backfill is under way: no block up to 25 is indexed yet.");
      assertThat(Indexer.askAt(api.url() + "/health/live").status()).isEqualTo(200);
      // One frame for each of the blocks 0 to 25, and any that only mark a head.
      indexer.awaitUntil(
          () ->
              Scrape.of(indexer.apiUrl()).values("stage_lag_frames", "stage=sink").stream()
                  .anyMatch(frames -> frames >= 26));
      assertThat(Scrape.of(api.url()).values("stage_paused", "stage=sink")).containsExactly(1.0);
    }
  }

  @Test
  void anIndexAtItsEndIsReadyAndClientsCannotAddSeries() throws Exception {
    chain.mine(20);
    try (EvmNode node = EvmNode.start(chain);
        Indexer indexer = Indexer.of(node.url()).to(10).start()) {
      String url = indexer.apiUrl();
      awaitReady(indexer, url);
      for (int i = 0; i < 3; i++) {
        Indexer.askAt(url + "/made-up-" + i);
        Indexer.askAt(url + "/made-up/made-up-" + i);
        Indexer.askAt(url + "/api/v1/made-up-" + i + "/tokens");
        indexer.ask("/blocks/made-up-" + i);
      }

      assertThat(Indexer.askAt(url + "/health/ready?network=made-up").status()).isEqualTo(404);
      assertThat(Indexer.askAt(url + "/health/ready?netwrok=x").status()).isEqualTo(400);
      String count = "http_requests_seconds_count";
      indexer.awaitUntil(
          () -> {
            Scrape scrape = Scrape.of(url);
            return scrape.shows(3, count, "route=unknown", "status=404")
                && scrape.shows(3, count, "route=/{network}", "network=", "status=404")
                && scrape.shows(3, count, "route=/api/v1/{network}/tokens", "network=")
                && scrape.shows(3, count, "network=" + indexer.network(), "status=400");
          });
      assertThat(Scrape.of(url).text()).doesNotContain("made-up");
    }
  }

  @Test
  void aProcessTellsItsOwnReasonsWithoutClickHouse() throws Exception {
    Report stopped =
        new Report(
            List.of(new Report.Stage("ingest", Report.State.STOPPED, "Mend it.", 0)),
            null,
            List.of());
    Host host =
        new Host(new Metrics(), Host.DEFAULT_MAX_LAG, () -> null, Map.of("own", () -> stopped));
    ClickHouseLogin down =
        new ClickHouseLogin(Ports.anyFree().url(Ports.anyFree().api()), 0, "api", "");
    try (Apart api = Apart.of(down, host, "own", "other")) {
      assertThat(whyNotReady(api.url()))
          .isEqualTo("own: ClickHouse does not answer. own: Mend it.");
      assertThat(api.status("own").get("problems")).hasSize(2);
      assertThat(api.status("own").get("addresses").isNull()).isTrue();
      await().until(() -> Scrape.of(api.url()).shows(0, "ready"));
    }
  }

  @Test
  void aStageServesItsOwnHealthAndRunListensWhileClickHouseIsDown() throws Exception {
    chain.mine(5);
    Ports ports = Ports.anyFree();
    List<Object> common =
        List.of("--network", "alone", "--data", Stack.directory().resolve("alone"));
    try (EvmNode node = EvmNode.start(chain);
        Chaintally ingest =
            new Chaintally(
                Map.of("CHAINTALLY_PORT", Integer.toString(ports.api())),
                "ingest",
                "--rpc",
                node.url(),
                common,
                Stack.options());
        Chaintally run =
            Chaintally.start(
                "run",
                "--rpc",
                node.url(),
                common,
                Stack.options().subList(0, 2),
                "--clickhouse",
                ports.url(ports.clickHouse()),
                "--port",
                ports.registry())) {
      ingest.awaitOutput("The ingest has started");
      String url = ports.url(ports.api());
      assertThat(whyNotReady(url)).isEmpty();
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> Scrape.of(url).shows(5, "head_height", "network=alone"));
      assertThat(Scrape.of(url).values("stage_up")).containsExactly(1.0);

      run.awaitOutput("Waiting.");
      String waiting = ports.url(ports.registry());
      assertThat(whyNotReady(waiting)).contains("ClickHouse does not answer");
      assertThat(Indexer.askAt(waiting + "/api/v1/alone/status").body().get("detail").asText())
          .contains("ClickHouse does not answer");
    }
  }

  private static void awaitReady(Indexer indexer, String url) {
    indexer.awaitUntil(() -> whyNotReady(url).isEmpty());
  }

  /** Empty if it is ready. */
  private static String whyNotReady(String url) {
    Indexer.Reply reply = Indexer.askAt(url + "/health/ready");
    String detail = reply.body().path("detail").asText();
    assertThat(reply.status()).isEqualTo(detail.isEmpty() ? 200 : 503);
    return detail;
  }
}
