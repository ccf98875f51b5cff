package io.chaintally.app.points;

import static java.math.BigDecimal.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import com.clickhouse.client.api.Client;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.io.Closer;
import io.chaintally.api.Json;
import io.chaintally.app.cli.InProcess;
import io.chaintally.app.testing.Chaintally.Outcome;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.KeptData;
import io.chaintally.app.testing.Stack;
import io.chaintally.chains.Scope;
import io.chaintally.points.roster.RosterBook;
import io.chaintally.prices.Pair;
import io.chaintally.prices.PriceSeries;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.simnode.evm.TokenKind;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A programme over two indexed chains, from its commands to its pages. */
class SeasonTest {
  private static final int BLOCKS = 90;
  private static final int FINALITY = 8;
  private static final EvmChain HOME = new EvmChain(ChainConfig.small(91));
  private static final EvmChain AWAY =
      new EvmChain(ChainConfig.small(92).withBlockInterval(Duration.ofHours(7)));

  @TempDir static Path folder;
  private static final Closer OPENED = Closer.create();
  private static Indexer home;
  private static Client clickHouse;
  private static Season season;
  private static Path file;
  private static String expected;

  @BeforeAll
  static void indexAndPublish() throws Exception {
    HOME.mine(6);
    AWAY.mine(BLOCKS);
    home = index(HOME, Scope.FULL);
    Indexer away = index(AWAY, Scope.ALL_TOKENS);
    // So that the tables have orphaned rows within the season.
    HOME.mine(BLOCKS / 3);
    home.awaitBlock(HOME.height(), HOME.head().hash());
    HOME.reorganise(FINALITY - 2, 2 * BLOCKS / 3);
    home.awaitBlock(HOME.height(), HOME.head().hash());
    away.awaitBlock(AWAY.height(), AWAY.head().hash());
    home.awaitUntil(
        () -> home.get("/status").at("/data/finalHeight").asLong() == HOME.height() - FINALITY);

    season = new Season(HOME, home.network(), AWAY, away.network());
    file = season.write(folder);
    expected = season.csv(Season.END);
    clickHouse = Stack.platform().services().writer().connect();
    KeptData.store(PriceSeries.of(Pair.parse(home.network() + "/USD"), season.prices));
    new RosterBook(clickHouse, season.name).add(season.roster());
    for (Instant now :
        List.of(Season.day(6), Season.day(8), Season.day(8), Season.day(12), Season.day(16))) {
      new PointsSchedule(
              Stack.platform().services().writer(), file, Clock.fixed(now, ZoneOffset.UTC))
          .publishWhatIsDue();
    }
    assertThat(points("batch", file).out()).contains("batch 5 is published, up to " + Season.END);
  }

  @AfterAll
  static void stop() throws IOException {
    clickHouse.close();
    OPENED.close();
  }

  @Test
  void theExportHasTheExactPoints() {
    Outcome export = points("export", file);

    assertThat(export.out()).isEqualTo(expected);
    assertThat(expected.lines()).hasSizeGreaterThan(30);
    assertThat(export.err()).as("Every source has holders").isEmpty();
  }

  @Test
  void batchesGiveTheSameBytes() {
    Instant third = Season.day(11).plus(Duration.ofHours(1));

    assertThat(points("export", file, "--batch=latest").out()).isEqualTo(expected);
    assertThat(points("export", file, "--batch=3").out()).isEqualTo(season.csv(third));
    assertThat(points("export", file, "--batch=5", "--format=merkle").out())
        .isEqualTo(points("export", file, "--format=merkle").out())
        .contains(get("").at("/data/published/totals/merkleRoot").asText());
    assertThat(points("batch", file).out()).contains("no batch is due");
    assertThat(ask("/leaderboard?batch=2").body().get("detail").asText())
        .contains("no longer kept");
  }

  @Test
  void theLeaderboardPagesBothWaysAndAgreesWithEachAddress() {
    List<String> lines = new ArrayList<>();
    JsonNode page = get("/leaderboard?limit=7");
    for (JsonNode before = null;
        ;
        page = get("/leaderboard?limit=7&cursor=" + page.get("next").asText())) {
      if (before != null) {
        assertThat(get("/leaderboard?limit=7&cursor=" + page.get("previous").asText()))
            .isEqualTo(before);
      }
      page.get("data")
          .forEach(
              row ->
                  lines.add(
                      "%s,%s,%s"
                          .formatted(
                              row.get("address").asText(),
                              row.get("points").asText(),
                              row.get("rank"))));
      before = page;
      if (page.get("next").isNull()) {
        break;
      }
    }
    assertThat(lines).isEqualTo(expected.lines().skip(1).toList());

    String account = season.people.get(2);
    JsonNode score =
        get("/addresses/0x" + season.traveller.substring(2).toUpperCase(Locale.ROOT)).get("data");
    assertThat(lines)
        .contains("%s,%s,%s".formatted(account, score.get("points").asText(), score.get("rank")));
    assertThat(score.get("accounts").asInt()).isEqualTo(lines.size());
    assertThat(decimal(score, "gain"))
        .isEqualByComparingTo(
            pointsIn(expected, account)
                .subtract(pointsIn(season.csv(Season.day(15).plusSeconds(3600)), account)));
    assertThat(get("/batches?limit=2").findValuesAsText("number")).containsExactly("5", "4");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 6, 8})
  void anExplanationAddsUp(int person) {
    String account = season.people.get(person);
    JsonNode parts = get("/addresses/%s/explanation".formatted(account)).get("data");
    BigDecimal held =
        sum(parts.get("positions"), "points").add(sum(parts.get("positions"), "boost"));
    BigDecimal referred =
        sum(get("/addresses/%s/referrals".formatted(account)).get("data"), "points");
    Offset<BigDecimal> rounding = Offset.offset(new BigDecimal("1e-15"));

    assertThat(held.add(referred).add(sum(parts.get("corrections"), "points")))
        .isCloseTo(pointsIn(expected, account), rounding);
    assertThat(sum(parts.get("referrals"), "points")).isCloseTo(referred, rounding);
    assertThat(referred.signum()).isEqualTo(person >= 6 ? 1 : 0);
    if (person == 2) {
      assertThat(
              sum(
                  Json.read(points("explain", file, account, "--format=json").out(), JsonNode.class)
                      .get("data"),
                  "points"))
          .isCloseTo(held, rounding);
    }
  }

  @Test
  void thePagesShowItAndKeepTextAsText() throws Exception {
    String account = season.people.get(4);

    assertThat(page(""))
        .contains("Leaderboard", "/addresses/" + expected.lines().toList().get(1).substring(0, 42));
    assertThat(page("/rules")).contains("×5", "25% of what");
    assertThat(page("/batches")).contains("Sources of batch 5", "published");
    assertThat(page("/addresses/" + account)).contains("&lt;b&gt;Wash&lt;/b&gt; trading", "coin");
    assertThat(page("/addresses/" + season.people.get(6))).contains("From referrals");
    assertThat(InProcess.run(List.of("points", "status", "--api", home.apiUrl())).out())
        .containsPattern(season.name + " +5 +\\S+ +vault +done");
  }

  @Test
  void aTokenWhoseHoldersAreNotAllKnownIsRefused() throws IOException {
    String partial = HOME.head().tokens(TokenKind.GENESIS).get(0).address();
    Path other =
        Files.writeString(
            folder.resolve("partial.yaml"),
            "{name: partial, start: 2025-01-03, end: 2025-01-09, assets: {network: %s, token: %s, price: 1}}"
                .formatted(home.network(), partial));

    Outcome export = points("export", other);

    assertThat(export.out()).isEmpty();
    assertThat(export.err()).contains("The coverage of", "is partial");
  }

  private static Indexer index(EvmChain chain, Scope scope) throws Exception {
    EvmNode node = EvmNode.start(chain, NodeOptions.defaults().withFinalityDepth(FINALITY));
    OPENED.register(node::close);
    Indexer.Setup setup = Indexer.of(node.url()).scope(scope);
    Indexer indexer = (scope.isFull() ? setup.genesis(chain.genesisJson()) : setup).from(0).start();
    OPENED.register(indexer::close);
    return indexer;
  }

  private static Outcome points(Object... words) {
    return InProcess.run(
        ImmutableList.builder().add("points").add(words).addAll(Stack.options()).build());
  }

  private static Indexer.Reply ask(String path) {
    return Indexer.askAt(home.apiUrl() + "/api/v1/points/" + season.name + path);
  }

  private static JsonNode get(String path) {
    Indexer.Reply reply = ask(path);
    assertThat(reply.status()).as("%s gave %s", path, reply.body()).isEqualTo(200);
    return reply.body();
  }

  private static String page(String path) throws Exception {
    URI url =
        URI.create("%s/%s/points/%s%s".formatted(home.apiUrl(), home.network(), season.name, path));
    HttpResponse<String> reply =
        HttpClient.newHttpClient()
            .send(HttpRequest.newBuilder(url).build(), HttpResponse.BodyHandlers.ofString());
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return reply.body();
  }

  private static BigDecimal pointsIn(String csv, String account) {
    String line = csv.lines().filter(each -> each.startsWith(account)).findFirst().orElseThrow();
    return new BigDecimal(Splitter.on(',').splitToList(line).get(1));
  }

  private static BigDecimal decimal(JsonNode row, String field) {
    return new BigDecimal(row.get(field).asText());
  }

  private static BigDecimal sum(JsonNode rows, String field) {
    return rows.valueStream().map(row -> decimal(row, field)).reduce(ZERO, BigDecimal::add);
  }
}
