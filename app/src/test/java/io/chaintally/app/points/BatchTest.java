package io.chaintally.app.points;

import static io.chaintally.app.points.CraftedNetwork.DAY;
import static io.chaintally.app.points.CraftedNetwork.START;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.sun.net.httpserver.HttpServer;
import io.chaintally.app.Trouble;
import io.chaintally.app.embedded.Ports;
import io.chaintally.app.testing.KeptData;
import io.chaintally.points.Calculation;
import io.chaintally.points.Horizon;
import io.chaintally.points.Opening;
import io.chaintally.points.Sources;
import io.chaintally.points.Standing;
import io.chaintally.points.batch.Batch;
import io.chaintally.points.batch.BatchRun;
import io.chaintally.points.batch.BatchStore;
import io.chaintally.points.index.Behind;
import io.chaintally.points.programme.Programme;
import io.chaintally.points.roster.Entry;
import io.chaintally.points.roster.RosterBook;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** Odd histories, and all that must keep a batch from being published. */
class BatchTest {
  private static final String COIN =
      "assets:\n- {name: coin, network: crafted, token: coin, price: 1}\n";
  private static final String BONDED =
      """
      assets:
      - {network: crafted, token: coin, price: 1}
      - name: bonded
        network: crafted
        token: coin
        contract: vault
        price: 1
        multiplier: 10
        deposits: {event: wasm, where: {action: bond}, account: from, amount: amount}
        withdrawals: {event: wasm, where: {action: unbond}, account: from, amount: amount}
      """;

  private static CraftedNetwork chain;
  @TempDir Path folder;
  private String name;

  @BeforeAll
  static void create() {
    chain = new CraftedNetwork();
  }

  @AfterAll
  static void drop() {
    chain.close();
  }

  @BeforeEach
  void restart(TestInfo test) {
    name = "batch" + test.getDisplayName().hashCode();
    chain.restart(0);
  }

  @Test
  void holdingAroundABatchsEndEarnsOnlyThatMomentAndDustAddsUp() throws IOException {
    chain.block(0).set("coin", "dust", 1);
    chain.block(0.999).set("coin", "flash", 8_640);
    chain.block(1.001).set("coin", "flash", 0).block(2);
    String rules = "decimals: 0\n" + COIN;

    for (double days : new double[] {0.6, 1, 1.7, 2}) {
      publish(rules, days);
    }

    // 172 seconds, and four batches of less than a point each.
    assertThat(published()).containsExactly("flash 17", "dust 2");
  }

  @Test
  void aBlockThatIsStampedBeforeItsParentCountsFromItsParentsTime() throws IOException {
    chain.block(0).set("coin", "a", 100).block(1.5).set("coin", "a", 0);
    chain.block(0.5).set("coin", "b", 100).block(2);

    publish(COIN, 1);
    publish(COIN, 2);

    assertThat(published()).containsExactly("a 150", "b 50").isEqualTo(whole(COIN, 2));
  }

  @Test
  void thirdsOfAPoolStayExact() throws IOException {
    chain.block(0).set("coin", "pool", 1).set("share", "a", 3).block(1).set("share", "a", 1);
    chain.block(1).set("share", "b", 2).block(4);

    assertThat(
            whole(
                COIN + "- {network: crafted, token: share, underlying: coin, pool: pool, price: 1}",
                4))
        .containsExactly("a 2", "b 2");
    assertThatThrownBy(
            () -> whole("assets: {network: crafted, token: share, underlying: coin, price: 1}", 4))
        .hasMessageContaining("share has never held coin");
  }

  @Test
  void wasmEventsGiveThePositionsAndTheContractEarnsNothing() throws IOException {
    chain
        .block(0)
        .set("coin", "vault", 5)
        .wasm("vault", "bond", "a", 5)
        .wasm("vault", "bond", "a", 5);
    chain.block(1).wasm("other", "bond", "b", 9).block(1).wasm("vault", "unbond", "a", 2).block(2);
    publish(BONDED, 0.5);
    publish(BONDED, 2);
    chain.block(2.5).wasm("vault", "unbond", "a", 4).block(3);

    assertThatThrownBy(() -> publish(BONDED, 3)).hasMessageContaining("a takes more out of vault");

    // The row that stands twice counts once.
    assertThat(published()).containsExactly("a 80");
    assertThat(states()).containsExactly("3 refused", "crafted:coin done", "bonded refused");
    publish(BONDED + "  from: 2025-01-01\n", 2.25);
    assertThat(published()).containsExactly("a 87.5");
  }

  @Test
  void aBatchWaitsForFinalBlocksAndARetryPublishesIt() throws IOException {
    chain.block(0).set("coin", "a", 1).block(0.9).block(1.1);
    chain.sql("ALTER TABLE _commits UPDATE final_height = 1 WHERE true");

    assertThatThrownBy(() -> publish(COIN, 1))
        .isInstanceOf(Behind.class)
        .hasMessageContaining("is final up to 2025-01-01T21:36:00Z");
    assertThat(states()).containsExactly("1 waiting", "coin waiting");
    assertThat(store().lastPublished()).isNull();

    chain.block(1.2);
    publish(COIN, 1);
    assertThat(states()).containsExactly("1 published", "coin done");
  }

  @Test
  void anEditOfThePastIsRefusedAndOneOfTheFutureIsNot() throws IOException {
    chain.block(0).set("coin", "a", 1).set("late", "b", 1).block(9);
    publish(COIN, 1);
    Map<String, String> edits =
        Map.of(
            COIN.replace("1}", "2}"),
            "the price of coin",
            COIN.replace("}", ", schedule: {from: 2025-01-01T23:59:59Z, multiplier: 2}}"),
            "the multiplier of coin",
            COIN.replace("token: coin", "token: late"),
            "the positions in coin",
            COIN + "exclude: a",
            "the exclusions",
            COIN + "links: {address: a, account: b}",
            "the links");
    edits.forEach(
        (rules, cause) ->
            assertThatThrownBy(() -> publish(rules, 2))
                .hasMessageContaining("has changed: " + cause + "."));

    String later =
        COIN.replace("1}", "1.00, schedule: {from: 2025-01-02, multiplier: 3}}")
            + "- {network: crafted, token: late, price: 1, from: 2025-01-02}\n"
            + "corrections: {address: c, points: 0.5, reason: Late}";
    publish(later, 2);
    assertThat(published()).containsExactly("a 4", "b 1", "c 0.5");

    Batches.publish(
        programme(COIN + "links: {address: a, account: b}"),
        chain.records(),
        START + 2 * DAY,
        true);
    assertThat(published()).containsExactly("b 2");
  }

  @Test
  void aRewindStopsBatchesOnlyIfThePastIsAnother() throws IOException {
    chain.block(0).set("coin", "a", 1).block(1);
    publish(COIN, 1);
    chain.sql("INSERT INTO _epochs (epoch, step) SELECT 2, 1");
    assertThatThrownBy(() -> publish(COIN, 2))
        .hasMessageContaining("A rewind or a restore of crafted is under way");

    chain.restart(0);
    chain.block(0).set("coin", "a", 1).block(2);
    publish(COIN, 2);

    chain.restart(0);
    chain.block(0).set("coin", "a", 1).block(0.5).set("coin", "missed", 1).block(3);
    assertThatThrownBy(() -> publish(COIN, 3))
        .hasMessageContaining("has changed: the positions in coin");
    assertThat(published()).containsExactly("a 2");
  }

  @Test
  void anIndexThatStartsLateServesOnlyYoungerTokens() throws IOException {
    chain.restart(500);
    chain.block(1).set("coin", "a", 1).block(2).set("young", "b", 1).block(3);

    assertThatThrownBy(() -> whole(COIN, 3))
        .hasMessageContaining("is indexed from 2025-01-02T00:00:00Z (block 500)");
    assertThat(whole(COIN.replace("}", ", from: 2025-01-02}"), 3)).containsExactly("a 2");
    assertThat(whole(COIN.replace("coin", "young"), 3)).containsExactly("b 1");
    assertThatThrownBy(() -> whole(BONDED.replace("1}", "1, from: 2025-01-02}"), 3))
        .hasMessageContaining("may have had deposits before");
  }

  @Test
  void balancesThatCannotBeTrustedAreRefused() throws IOException {
    chain.block(0).set("coin", "a", 1).block(0.5).set("coin", "b", 1).block(1);

    assertThatThrownBy(() -> whole(COIN.replace("token: coin", "token: typo"), 1))
        .hasMessageContaining("has no balances of the token typo");
    chain.sql("ALTER TABLE _changes UPDATE correction = true WHERE height = 0");
    assertThat(whole(COIN, 1))
        .as("An opening balance may come as a correction")
        .containsExactly("a 1", "b 0.5");
    chain.sql("ALTER TABLE _changes DELETE WHERE address = 'a'");
    assertThatThrownBy(() -> whole(COIN, 1))
        .hasMessageContaining("add up to 1, and its supply is 2");
    chain.sql("ALTER TABLE _changes UPDATE correction = true WHERE true");
    assertThatThrownBy(() -> whole(COIN, 1))
        .hasMessageContaining("is corrected or unknown at block 1");
    chain.sql("ALTER TABLE _tokens UPDATE coverage = 'unreliable' WHERE true");
    assertThatThrownBy(() -> whole(COIN, 1)).hasMessageContaining("is unreliable");
  }

  @Test
  void aMissingPriceIsNeverZero() throws Exception {
    chain.block(0).set("coin", "a", 1).block(3);
    KeptData.storePrice("GAPPED/USD", "2025-01-01", "2.5");
    KeptData.storePrice("GAPPED/USD", "2025-01-03", "4");

    assertThatThrownBy(() -> publish(COIN.replace("1}", "gapped/usd}"), 3))
        .hasMessageContaining("GAPPED/USD has no price for 2025-01-02");
    assertThat(
            whole(
                COIN.replace(
                    "1}",
                    "gapped/usd, schedule: {from: 2025-01-02, to: 2025-01-03, multiplier: 0}}"),
                3))
        .containsExactly("a 6.5");
    chain.block(9);
    assertThat(Horizon.of(programme(COIN.replace("1}", "gapped/usd}")), chain.records()))
        .isEqualTo(START + 3 * DAY);
    assertThat(Horizon.of(programme(COIN), chain.records())).isEqualTo(START + 9 * DAY);
  }

  @Test
  void referralsPayNeitherBackwardsNorInACircle() throws IOException {
    chain.block(0).set("coin", "a", 100).block(9);
    String rules =
        COIN + "referrals: {level1: 25%, level2: 10%}\nlinks: {address: alias, account: a}";
    RosterBook roster = new RosterBook(chain.clickHouse, name);
    Instant start = Instant.ofEpochSecond(START);
    roster.add(
        List.of(
            Entry.referral("a", "b", start),
            Entry.referral("b", "alias", start),
            Entry.kyc("alias", start)));
    publish(rules, 1);

    roster.add(List.of(Entry.kyc("b", start)));
    publish(rules, 2);

    assertThat(published()).containsExactly("a 200", "b 25").isEqualTo(whole(rules, 2));
  }

  @Test
  void aUrlThatFailsOrIsStaleOrRewritesThePastPublishesNothing() throws IOException {
    AtomicReference<String> rows = new AtomicReference<>("");
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(rows.get().isEmpty() ? 503 : 200, 0);
          exchange.getResponseBody().write(("address,time,amount\n" + rows.get()).getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    String rules =
        "assets: {positions: 'http://%s:%d/secret?key=secret', price: 1, staleAfter: 1d}"
            .formatted(Ports.LOOPBACK, server.getAddress().getPort());
    try {
      assertThatThrownBy(() -> publish(rules, 1)).hasMessageContaining("HTTP 503");
      assertThat(store().newest().toString()).doesNotContain("secret");
      rows.set("a,2025-01-01,2\n");
      publish(rules, 1);
      assertThatThrownBy(() -> publish(rules, 2)).isInstanceOf(Behind.class);
      rows.set("a,2025-01-01,3\na,2025-01-02,1\n");
      assertThatThrownBy(() -> publish(rules, 2)).hasMessageContaining("has changed");
      rows.set("a,2025-01-02,1\na,2025-01-01,2.00\n");
      publish(rules, 2);
    } finally {
      server.stop(0);
    }
    assertThat(published()).containsExactly("a 3");
  }

  @Test
  void ofTwoRunsAtOnceOnlyTheFirstIsPublished() throws IOException {
    chain.block(0).set("coin", "a", 1).block(2);
    BatchRun slower =
        new BatchRun(programme(COIN), chain.records(), START + 2 * DAY, false, Trouble::explain);
    publish(COIN, 1);

    assertThatThrownBy(slower::publish).hasMessageContaining("Another process published");
    assertThat(states()).containsExactly("1 published", "coin done");
    assertThat(published()).containsExactly("a 1");
  }

  private Programme programme(String rules) throws IOException {
    return chain
        .records()
        .read(
            Files.writeString(
                folder.resolve("points.yaml"),
                "name: %s\nstart: 2025-01-01\n%s".formatted(name, rules)));
  }

  private void publish(String rules, double days) throws IOException {
    Batches.publish(programme(rules), chain.records(), START + Math.round(days * DAY), false);
  }

  private List<String> whole(String rules, int days) throws IOException {
    Sources sources = new Sources(programme(rules), chain.records(), START + days * DAY);
    return shown(Calculation.run(sources, Opening.NONE, (source, addresses) -> {}).standings());
  }

  private List<String> published() {
    return shown(store().standings(store().lastPublished()));
  }

  private List<String> states() {
    Batch batch = store().newest().batch();
    return Lists.asList(
        batch.number() + " " + batch.state(),
        batch.sources().stream()
            .map(source -> source.name() + " " + source.state())
            .toArray(String[]::new));
  }

  private BatchStore store() {
    return new BatchStore(chain.clickHouse, name);
  }

  private static List<String> shown(List<Standing> standings) {
    return standings.stream()
        .map(each -> each.address() + " " + each.points().stripTrailingZeros().toPlainString())
        .toList();
  }
}
