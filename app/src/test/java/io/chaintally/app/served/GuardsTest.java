package io.chaintally.app.served;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.clickhouse.client.api.Client;
import io.chaintally.api.Feature;
import io.chaintally.api.server.Access;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.api.server.Limits;
import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.app.embedded.Ports;
import io.chaintally.app.testing.Stack;
import io.chaintally.app.testing.Tables;
import io.chaintally.sink.Migrations;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The guards of a public API, on a network whose list of tokens takes minutes to read. */
class GuardsTest {
  private static final String NETWORK = "sluggish";
  private static final String PREFIX = "/api/v1/" + NETWORK;
  private static final String SLOW = PREFIX + "/tokens?search=";
  private static final String QUICK = "/api/v1/networks";
  private static final String FORWARDED = "X-Forwarded-For";
  private static final String RUNNING = "current_database = '" + NETWORK + "' AND user = 'api'";
  private static final Duration LONG = Duration.ofSeconds(60);
  private static final Tables TABLES = new Tables(Stack.platform().services().writer(), NETWORK);

  @BeforeAll
  static void setUpTables() {
    try (Client clickHouse = Stack.platform().services().writer().connect()) {
      Migrations.apply(clickHouse, NETWORK, false);
    }
    TABLES.sql(
        "INSERT INTO _commits (sequence, epoch, height, offsets) VALUES (1, 1, 0, [('t', 0, 0)])");
    for (String table : List.of("_tokens", "_holdings")) {
      TABLES.sql(
          """
          CREATE OR REPLACE VIEW %1$s_at AS
          SELECT * FROM %1$s WHERE since <= {position:UInt64} AND since IN (
              SELECT number FROM system.numbers WHERE sleep(0.05) = 0 LIMIT 100000000000)
          """
              .formatted(table));
      TABLES.sql("INSERT INTO %s (since, until, token) VALUES (1, 9, 'native')".formatted(table));
    }
  }

  @AfterEach
  void endQueries() {
    try {
      TABLES.sql("KILL QUERY WHERE " + RUNNING + " SYNC");
    } catch (IllegalStateException e) {
      assertThat(e).hasMessageContaining("NOTHING_TO_KILL");
    }
  }

  @Test
  void aClientOverItsRateIsRefusedAndMonitoringIsNot() {
    try (Served api = serve(limits(new Limits.PerClient(1, 25), 16, LONG))) {
      HttpResponse<String> refusal =
          await().until(() -> api.get(QUICK), reply -> reply.statusCode() == 429);

      assertThat(refusal.headers().firstValue("Retry-After")).hasValue("1");
      assertThat(refusal.headers().firstValue("Content-Type")).hasValue("application/problem+json");
      HttpResponse<String> page =
          await()
              .until(() -> api.get("/", "Accept", "text/html"), reply -> reply.statusCode() == 429);
      assertThat(page.body()).contains("<html", "Slow down");
      assertThat(page.headers().firstValue("Retry-After")).hasValue("1");
      for (int i = 0; i < 5; i++) {
        assertThat(api.get("/health/live").statusCode()).isEqualTo(200);
        assertThat(api.get("/metrics").statusCode()).isEqualTo(200);
        assertThat(api.get(QUICK, FORWARDED, "192.0.2." + i).statusCode()).isEqualTo(200);
      }
      await().until(() -> api.get(QUICK).statusCode() == 200);
    }
  }

  @Test
  void withoutATrustedProxyTheHeaderBuysNothing() {
    Access access = Access.of(limits(new Limits.PerClient(1, 25), 16, LONG));
    try (Served api = Served.of(NETWORK, ApiSettings.DEFAULT.with(access))) {
      assertThat(
              IntStream.range(0, 20)
                  .map(i -> api.get(QUICK, FORWARDED, "192.0.2." + i).statusCode()))
          .contains(429);
    }
  }

  @Test
  void oneClientTakesNeitherAllRequestsNorAllQueries() throws IOException {
    try (Served api = serve(limits(new Limits.PerClient(1000, 3), 2, LONG))) {
      List<CompletableFuture<HttpResponse<String>>> waiting =
          IntStream.range(0, 3).mapToObj(i -> api.start(SLOW + i)).toList();
      api.awaitOpen(3, "request");
      awaitSlowQueries(1);

      assertThat(api.get(QUICK).body()).contains("429", "3 requests");
      assertThat(api.get(PREFIX + "/blocks/7", FORWARDED, "192.0.2.1").statusCode()).isEqualTo(404);

      List<CompletableFuture<HttpResponse<String>>> others =
          IntStream.range(3, 6)
              .mapToObj(i -> api.start(SLOW + i, FORWARDED, "192.0.2." + i))
              .toList();
      api.awaitOpen(6, "request");
      awaitSlowQueries(2);
      assertThat(api.metrics().values("http_queries")).containsExactly(2.0);
      assertThat(api.get(QUICK, FORWARDED, "192.0.2.9").statusCode()).isEqualTo(200);

      await()
          .atMost(LONG)
          .until(
              () -> {
                endQueries();
                return api.metrics().shows(0, "http_open", "kind=request");
              });
      for (var replies : List.of(waiting, others)) {
        assertThat(replies).allMatch(reply -> reply.join().statusCode() == 503);
      }
      assertThat(api.get(QUICK).statusCode()).isEqualTo(200);
      assertThat(api.metrics().values("http_queries")).containsExactly(0.0);
    }
  }

  @Test
  void aRequestPastItsTimeEndsInClickHouseToo() {
    try (Served api = serve(limits(null, 1, Duration.ofSeconds(1)))) {
      // One runs, one waits for its turn, and one waits for another's answer.
      for (var reply : List.of(api.start(SLOW + 1), api.start(SLOW + 2), api.start(SLOW + 2))) {
        assertThat(reply.join().body()).contains("503", "limit of 1 s");
      }
      awaitSlowQueries(0);
    }
  }

  @Test
  void soDoesOneThatClickHouseNeverAnswers() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        Served api =
            Served.of(
                new ClickHouseLogin("http://127.0.0.1:" + silent.getLocalPort(), 0, "api", ""),
                NETWORK,
                ApiSettings.DEFAULT.with(Access.of(limits(null, 1, Duration.ofSeconds(1)))))) {
      assertThat(api.get(SLOW).body()).contains("503", "limit of 1 s");
    }
  }

  @Test
  void exportsHaveTheirOwnCountAndTime() {
    Limits limits = new Limits(Limits.PerClient.DEFAULT, 1, Duration.ofSeconds(1), 2, LONG, 1);
    String snapshot = PREFIX + "/snapshot";
    try (Served api = serve(limits)) {
      var first = api.start(snapshot);
      var second = api.start(snapshot, FORWARDED, "192.0.2.1");
      awaitSlowQueries(2);

      assertThat(api.get(snapshot).statusCode()).isEqualTo(429);
      assertThat(api.get(snapshot, FORWARDED, "192.0.2.2").body()).contains("503", "2 exports");
      assertThat(api.get(SLOW).body()).contains("limit of 1 s");
      assertThat(List.of(first, second)).noneMatch(CompletableFuture::isDone);
      endQueries();
      api.awaitOpen(0, "export");
    }
    try (Served api = serve(new Limits(null, 1, LONG, 1, Duration.ofSeconds(1), 1))) {
      assertThat(api.get(snapshot).body()).contains("503", "limit of 1 s");
    }
  }

  @Test
  void onlyChosenSitesMayReadAnswersAndRefusals() {
    String friend = "https://friend.example";
    String allowed = "Access-Control-Allow-Origin";
    Access access = new Access(Limits.DEFAULT, List.of(), List.of(friend), Duration.ZERO);
    try (Served open = Served.of(NETWORK, ApiSettings.DEFAULT.with(access));
        Served closed = Served.of(NETWORK, ApiSettings.DEFAULT)) {
      for (String path : List.of(QUICK, PREFIX + "/blocks/x")) {
        HttpResponse<String> reply = open.get(path, "Origin", friend);
        assertThat(reply.headers().firstValue(allowed)).hasValue(friend);
        assertThat(reply.headers().allValues("Vary").toString()).contains("Origin");
      }
      assertThat(open.get(QUICK, "Origin", "https://friendxexample").headers().firstValue(allowed))
          .isEmpty();
      assertThat(closed.get(QUICK, "Origin", friend).headers().firstValue(allowed)).isEmpty();

      HttpResponse<String> preflight =
          Served.send(
              Served.request(open.url() + QUICK, "Origin", friend)
                  .header("Access-Control-Request-Method", "GET")
                  .header("Access-Control-Request-Headers", "if-none-match")
                  .method("OPTIONS", HttpRequest.BodyPublishers.noBody()));
      assertThat(preflight.statusCode()).isEqualTo(200);
      assertThat(preflight.headers().firstValue("Access-Control-Allow-Headers").orElseThrow())
          .contains("If-None-Match");
    }
  }

  @Test
  void whatIsSwitchedOffIsNeitherServedNorDescribed() {
    ApiSettings settings = ApiSettings.DEFAULT.without(EnumSet.of(Feature.EVENTS, Feature.EXPORT));
    try (Served api = Served.of(NETWORK, settings)) {
      assertThat(api.get(PREFIX + "/events").statusCode()).isEqualTo(404);
      assertThat(api.get(PREFIX + "/snapshot").statusCode()).isEqualTo(404);
      assertThat(api.get("/openapi.json").body())
          .contains("/holders\"")
          .doesNotContain("/events\"", "/snapshot\"");
    }
  }

  @Test
  void aBadRequestIsToldWhatIsWrong() throws IOException {
    try (Served api = Served.of(NETWORK, ApiSettings.DEFAULT)) {
      assertThat(api.get(SLOW + "a".repeat(8192)).body()).contains("414", "8192 bytes");
      assertThat(raw(api, "GET " + PREFIX + "/tokens/native?at=1%zz"))
          .contains("400", "parameter at ");
      assertThat(raw(api, "GET " + PREFIX + "/tokens/%zz")).contains("400", "problem+json");
      assertThat(raw(api, "HEAD " + PREFIX + "/blocks/x")).startsWith("HTTP/1.1 400");
    }
  }

  /** For what a proper client refuses to send. */
  private static String raw(Served api, String line) throws IOException {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(api.url()).getPort())) {
      String request = line + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private static void awaitSlowQueries(int count) {
    String sql =
        "SELECT count() FROM system.processes WHERE %s AND match(query, '_(tokens|holdings)_at')"
            .formatted(RUNNING);
    await().atMost(Duration.ofSeconds(30)).until(() -> TABLES.number(sql) == count);
  }

  private static Limits limits(Limits.PerClient perClient, int queries, Duration time) {
    return new Limits(perClient, queries, time, 1, LONG, 1);
  }

  /** The test is the trusted proxy, so it can stand for several clients. */
  private static Served serve(Limits limits) {
    Access access = new Access(limits, List.of(Ports.LOOPBACK), List.of(), Duration.ZERO);
    return Served.of(NETWORK, ApiSettings.DEFAULT.with(access));
  }
}
