package io.chaintally.app.hathor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.chaintally.api.Route;
import io.chaintally.app.cli.InProcess;
import io.chaintally.app.served.Contract;
import io.chaintally.app.served.Served;
import io.chaintally.app.testing.Chaintally.Outcome;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.avro.LockedBalance;
import io.chaintally.chains.hathor.StepId;
import io.chaintally.schemas.Locking;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import io.chaintally.simnode.hathor.HathorChain;
import io.chaintally.simnode.hathor.HathorConfig;
import io.chaintally.simnode.hathor.HathorNode;
import io.chaintally.simnode.hathor.HathorTruth;
import io.chaintally.simnode.hathor.HathorTruth.Holding;
import io.chaintally.simnode.hathor.Move;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * One simulated network, asked in every way. Its queue starts from a database, and then is live.
 */
class HathorTest {
  private static final String HTR = "native";
  private static final HathorChain CHAIN =
      new HathorChain(
          // Long enough to pass a full list of the locked amounts.
          new HathorConfig(
              5, Instant.parse("2026-01-01T00:00:00Z"), Duration.ofSeconds(10), 6, 60, 0.3, 0.1),
          4_650);
  private static final List<HathorTruth> PAST = new ArrayList<>();

  private static HathorNode node;
  private static Indexer indexer;
  private static HathorTruth now;

  /** A payment that counted until the last step. */
  private static String voided;

  @BeforeAll
  static void index() throws Exception {
    node = new HathorNode(CHAIN);
    indexer = new Indexer(Hathors.plan(node.url(), 2));
    for (int i = 0; i < 5; i++) {
      PAST.add(CHAIN.truth());
      CHAIN.play(60);
    }
    HathorTruth before;
    do {
      CHAIN.play(Move.CREATE_TOKEN);
      before = CHAIN.truth();
      CHAIN.play(Move.WIN_CONFLICT);
    } while (CHAIN.truth().tokens().size() == before.tokens().size());
    do {
      CHAIN.play(Move.PAY);
      before = CHAIN.truth();
      voided = StepId.parse(before.stepHash()).vertex();
      CHAIN.play(Move.WIN_CONFLICT);
      now = CHAIN.truth();
    } while (!now.voided().contains(voided));
    PAST.add(before);
    assertThat((long) Locking.FULL_LIST_HEIGHTS)
        .isStrictlyBetween(PAST.get(0).step(), PAST.get(4).step());
    Hathors.await(indexer, now);
  }

  @AfterAll
  static void stop() {
    indexer.close();
    node.close();
  }

  @Test
  void theViewsHoldTheLedger() {
    Hathors.assertBalances(indexer.tables(), now);
    for (HathorTruth then : PAST) {
      Expected.assertRows(
          indexer,
          "SELECT token, address, balance, locked FROM locked_balances_at(token = 'native', height = %d)"
              .formatted(then.step()),
          then.rows().stream().filter(row -> row.get(0).equals(HTR)).toList());
      JsonNode step = indexer.get("/blocks/" + then.stepHash()).get("data");
      assertThat(step.get("height").asLong()).isEqualTo(then.step());
      assertThat(step.get("chainHeight").asLong()).isEqualTo(then.bestHeight());
      assertThat(step.get("time").asText()).isEqualTo(then.time().toString());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "NOT voided"})
  void theTransfersAddUpToTheBalancesWithOrWithoutTheVoided(String kept) {
    Expected.assertRows(
        indexer,
        """
        SELECT token, move.1 AS address, sum(move.2) AS held FROM transfers
        ARRAY JOIN [(to_address, toInt64(amount)), (from_address, -toInt64(amount))] AS move
        WHERE %s AND address IS NOT NULL GROUP BY token, address HAVING held != 0
        """
            .formatted(kept),
        Lists.transform(now.rows(), row -> row.subList(0, 3)));
  }

  @Test
  void theTopicEndsWithTheLockedAmounts() {
    Map<String, String> last = new HashMap<>();
    Topics topics = indexer.topics();
    try (KafkaConsumer<byte[], byte[]> consumer = topics.consumer()) {
      consumer.assign(topics.partitions(Topic.LOCKED_BALANCES));
      consumer.seekToBeginning(consumer.assignment());
      consumer
          .endOffsets(consumer.assignment())
          .forEach(
              (partition, end) -> {
                while (consumer.position(partition) < end) {
                  for (ConsumerRecord<byte[], byte[]> record :
                      consumer.poll(Duration.ofMillis(50))) {
                    LockedBalance value =
                        topics.serde(Topic.LOCKED_BALANCES).decode(record.value());
                    String key = new String(record.key(), UTF_8);
                    assertThat(value.getPrevious()).isEqualTo(last.getOrDefault(key, "0"));
                    last.put(key, value.getLocked());
                  }
                }
              });
    }
    last.values().removeIf("0"::equals);

    assertThat(last)
        .isNotEmpty()
        .isEqualTo(
            now.rows().stream()
                .filter(row -> !row.get(3).equals("0"))
                .collect(
                    Collectors.toMap(row -> row.get(0) + "/" + row.get(1), row -> row.get(3))));
  }

  /** Asked of Hedera's explorer as issue 969: a token's holders by descending balance. */
  @ParameterizedTest
  @ValueSource(strings = {"balance", "locked", "unlocked"})
  void theRichListPagesBothWaysInEachOrder(String by) {
    for (HathorTruth then : List.of(now, PAST.get(1))) {
      List<String> ranked = ranked(then, HTR, by);
      for (String sort : List.of("desc", "asc")) {
        String route = "/tokens/00/holders?limit=25";
        JsonNode page =
            indexer.get(route + "&by=%s&sort=%s&at=%d".formatted(by, sort, then.step()));
        JsonNode first = page.get("data");
        List<String> listed = new ArrayList<>(holders(page));
        while (page.hasNonNull("next")) {
          page = indexer.get(route + "&cursor=" + page.get("next").asText());
          listed.addAll(holders(page));
        }
        assertThat(listed).isEqualTo(sort.equals("asc") ? Lists.reverse(ranked) : ranked);
        while (page.hasNonNull("previous")) {
          page = indexer.get(route + "&cursor=" + page.get("previous").asText());
        }
        assertThat(page.get("data")).isEqualTo(first);
      }
    }
  }

  @Test
  void aTimeNamesTheLastStepOfThatSecond() {
    HathorTruth then = PAST.get(2);
    JsonNode answer = indexer.get("/tokens/native/holders?at=" + then.time());
    long height = answer.get("height").asLong();

    assertThat(height).isGreaterThanOrEqualTo(then.step());
    assertThat(indexer.get("/blocks/" + height).at("/data/time").asText())
        .isEqualTo(then.time().toString());
    assertThat(Instant.parse(indexer.get("/blocks/" + (height + 1)).at("/data/time").asText()))
        .isAfter(then.time());
  }

  @Test
  void anAddressHasItsLockedAndUnlockedParts() {
    for (HathorTruth then : List.of(now, PAST.get(0))) {
      String address = mostLocked(then);
      JsonNode answer =
          indexer.get("/addresses/%s/balances?limit=1000&at=%d".formatted(address, then.step()));

      assertThat(
              answer
                  .get("data")
                  .valueStream()
                  .map(held -> cells(held, "token", "balance", "locked")))
          .containsExactlyElementsOf(
              then.rows().stream()
                  .filter(row -> row.get(1).equals(address))
                  .map(row -> String.join(" ", row.get(0), row.get(2), row.get(3)))
                  .toList());
    }
  }

  @Test
  void tokensHaveTheirNamesUntilTheirCreationIsVoided() {
    Expected.assertRows(
        indexer,
        "SELECT token, name, symbol, standard, decimals FROM tokens WHERE standard NOT IN ('native', 'deleted', 'custom')",
        now.tokens().values().stream()
            .map(
                token ->
                    Expected.row(
                        token.uid(),
                        token.name(),
                        token.symbol(),
                        token.version() == 1 ? "deposit" : "fee",
                        token.isNft() ? 0 : 2))
            .toList());
    assertThat(
            indexer.sql("SELECT DISTINCT holders, coverage FROM tokens WHERE standard = 'deleted'"))
        .containsExactly(List.of("0", "complete"));
  }

  @Test
  void aVoidedTransactionIsMarkedWhereverItIsListed() {
    JsonNode transfers = indexer.get("/transactions/%s/transfers".formatted(voided)).get("data");
    String payer = transfers.at("/0/from").asText();

    assertThat(indexer.get("/transactions/" + voided).at("/data/voided").asBoolean()).isTrue();
    assertThat(transfers).allMatch(each -> each.path("voided").asBoolean());
    assertThat(transfers.valueStream().filter(each -> each.has("reversal")))
        .hasSize(transfers.size() / 2);
    assertThat(transfers.get(transfers.size() / 2).get("to").asText()).isEqualTo(payer);
    assertThat(
            indexer
                .get("/addresses/%s/transactions".formatted(payer))
                .get("data")
                .valueStream()
                .filter(each -> each.get("hash").asText().equals(voided)))
        .hasSize(2)
        .allMatch(each -> each.path("voided").asBoolean());
    assertThat(page("/transactions/" + voided)).contains("This transaction is voided", payer);
    assertThat(page("/addresses/%s/transfers".formatted(payer)))
        .contains(">voided<", ">taken back<");
    assertThat(
            indexer.sql("SELECT DISTINCT hash FROM transactions WHERE NOT voided").stream()
                .map(row -> row.get(0)))
        .hasSize((int) indexer.tables().number("SELECT count() FROM transactions WHERE NOT voided"))
        .doesNotContainAnyElementsOf(now.voided());
  }

  @Test
  void theRichListPageOpensOnHtrAndSaysWhatAHeightIs() {
    assertThat(
            get("/" + indexer.network() + "/holders")
                .headers()
                .firstValue("Location")
                .orElseThrow())
        .endsWith("token=native");
    assertThat(page("/holders?token=native&by=locked"))
        .contains("Unlocked", "At step", "not Hathor&#x27;s block heights")
        .containsSubsequence(
            ranked(now, HTR, "locked").stream()
                .limit(25)
                .map(row -> Splitter.on(' ').splitToList(row).get(1))
                .toList());
  }

  @ParameterizedTest
  @CsvSource({"total,balance", "locked_balance,locked", "unlocked_balance,unlocked"})
  void explorerClientsPageThroughTheBalances(String sortBy, String by) {
    List<String> ranked = ranked(now, HTR, by);
    String[] fields = {"rank", "address", "total", "locked_balance", "unlocked_balance"};

    assertThat(hits("/token_balances?order=desc&sort_by=" + sortBy, fields)).isEqualTo(ranked);
    assertThat(hits("/token_balances?limit=40&token_id=00&sort_by=" + sortBy, fields))
        .isEqualTo(Lists.reverse(ranked));
  }

  @Test
  void explorerClientsSkipToAPlaceAndCountTheHolders() {
    List<String> ranked = ranked(now, HTR, "balance");
    JsonNode page = indexer.get("/hathor/address_balance?token_id=00&sort=desc&from=7");

    assertThat(
            page.get("hits")
                .valueStream()
                .map(
                    hit ->
                        cells(
                            hit, "rank", "address", "total", "locked_balance", "unlocked_balance")))
        .containsExactlyElementsOf(ranked.subList(7, 17));
    assertThat(page.at("/hits/0/total").isIntegralNumber()).isTrue();
    assertThat(page.at("/hits/0/token_id").asText()).isEqualTo("00");
    assertThat(indexer.get("/hathor/token_balances/information").get("addresses").asInt())
        .isEqualTo(ranked.size());
    assertThat(hits("/token_balances?limit=30&sort_by=address", "address"))
        .containsExactlyElementsOf(now.holdings().get(HTR).keySet());
  }

  /** Asked of hathor-explorer as issues 61 and 91: a long token list needs pages and a filter. */
  @Test
  void explorerClientsPageAndFilterTheTokens() {
    Set<String> contracts = new HashSet<>();
    indexer
        .sql("SELECT token FROM tokens WHERE standard = 'custom'")
        .forEach(row -> contracts.add(row.get(0)));
    List<String> all = new ArrayList<>(hits("/tokens?limit=30", "id"));
    all.removeAll(contracts);
    assertThat(all.remove(0)).isEqualTo("00");
    assertThat(all)
        .hasSizeGreaterThan(30)
        .containsExactlyInAnyOrderElementsOf(now.tokens().keySet());

    // Its name has a comma, as a cursor does.
    assertThat(hits("/tokens?limit=2&search_text=polish&sort_by=name", "id", "nft", "version"))
        .hasSizeGreaterThan(2)
        .isEqualTo(
            now.tokens().values().stream()
                .filter(token -> token.name().equals("Basalt, polished"))
                .map(token -> token.uid() + " " + token.isNft() + " " + token.version())
                .toList());
    assertThat(indexer.get("/hathor/tokens/00").at("/hits/0/transactions_count").asLong())
        .isEqualTo(CHAIN.verticesThatMove("00"));
  }

  @ParameterizedTest
  @CsvSource({
    "/token_balances?sort_by=size, 400",
    "/token_balances?search_after=1, 400",
    "'/token_balances?search_after=x,y', 400",
    "/token_balances?token_id=0, 400",
    "/address_balance?from=-1, 400",
    "/tokens?order=up, 400",
    "/tokens/0000000000000000000000000000000000000000000000000000000000000001, 404"
  })
  void aBadQuestionIsRefused(String route, int status) {
    assertThat(indexer.ask("/hathor" + route).status()).isEqualTo(status);
  }

  @Test
  void theAnswersMatchTheDocument() throws IOException {
    Contract contract = new Contract(get("/openapi.json").body());
    for (String route :
        List.of(
            "/status",
            "/blocks",
            "/transactions",
            "/tokens/{token}/holders",
            "/tokens/{token}/transfers",
            "/addresses/{address}/balances",
            "/hathor/address_balance",
            "/hathor/token_balances",
            "/hathor/token_balances/information",
            "/hathor/tokens",
            "/hathor/tokens/{token}")) {
      String filled = route.replace("{token}", HTR).replace("{address}", mostLocked(now));
      HttpResponse<String> reply = get("/api/v1/" + indexer.network() + filled);
      assertThat(reply.statusCode()).as(route).isEqualTo(200);
      contract.check(contract.paths().get(Route.PREFIX + route).get("get"), reply);
    }
  }

  @Test
  void anExportHasEveryHolder() {
    assertThat(get("/api/v1/" + indexer.network() + "/tokens/00/export").body().lines().skip(1))
        .containsExactlyElementsOf(
            Lists.transform(
                ranked(now, HTR, "balance"),
                row -> row.replaceFirst("( \\d+){2}$", " ").replace(' ', ',')));
  }

  @Test
  void verifyComparesWhatTheNodeStillKnows() {
    int holders = now.holdings().get(HTR).size();
    Outcome present = command("verify", "HTR", "--all", "--api", indexer.apiUrl());
    Outcome past =
        command("verify", "HTR", "--all", "--api", indexer.apiUrl(), "--at", now.step() - 1);

    assertThat(present.err()).contains("No difference", "balances compared: " + holders + ",");
    assertThat(past.err()).contains("No difference", "balances that later steps touch");
  }

  @Test
  void checkCountsTheEventsAndRefusesWhatCannotWork(@TempDir Path data) {
    String socket = node.url().replace("http", "ws") + "/v1a/event_ws";
    assertThat(
            InProcess.run(List.of("check", "--chain", "hathor", "--data", data, "--rpc", socket))
                .out())
        .contains("event queue", "at event " + (CHAIN.events().size() - 1), "wallet index");
    assertThat(command("check", "--chain", "hathor", "--data", data, "--from", 5).out())
        .contains("takes no --from");
  }

  private static Outcome command(Object... words) {
    List<Object> all = new ArrayList<>(List.of(words));
    all.addAll(List.of("--rpc", node.url()));
    return InProcess.run(all);
  }

  /** Rank, address, total, locked and unlocked. */
  private static List<String> ranked(HathorTruth truth, String token, String by) {
    Comparator<Holding> order =
        Comparator.comparingLong(
            by.equals("locked")
                ? Holding::locked
                : by.equals("unlocked") ? Holding::unlocked : Holding::total);
    List<String> rows = new ArrayList<>();
    truth.holdings().get(token).entrySet().stream()
        .sorted(Map.Entry.comparingByValue(order.reversed()))
        .forEachOrdered(
            each -> {
              Holding held = each.getValue();
              rows.add(
                  "%d %s %d %d %d"
                      .formatted(
                          rows.size() + 1,
                          each.getKey(),
                          held.total(),
                          held.locked(),
                          held.unlocked()));
            });
    return rows;
  }

  private static String mostLocked(HathorTruth truth) {
    return Splitter.on(' ').splitToList(ranked(truth, HTR, "locked").get(0)).get(1);
  }

  private static List<String> holders(JsonNode page) {
    return page.get("data")
        .valueStream()
        .map(row -> cells(row, "rank", "address", "balance", "locked", "unlocked"))
        .toList();
  }

  /** All pages, turned as Hathor's explorer does. */
  private static List<String> hits(String route, String... fields) {
    List<String> rows = new ArrayList<>();
    for (String after = ""; ; ) {
      JsonNode page =
          indexer.get("/hathor" + route + "&search_after=" + URLEncoder.encode(after, UTF_8));
      page.get("hits").forEach(hit -> rows.add(cells(hit, fields)));
      if (!page.get("has_next").asBoolean()) {
        return rows;
      }
      JsonNode sort = Iterables.getLast(page.get("hits")).get("sort");
      after = sort.get(0).asText() + "," + sort.get(1).asText();
    }
  }

  private static String cells(JsonNode row, String... fields) {
    return Stream.of(fields).map(field -> row.get(field).asText()).collect(Collectors.joining(" "));
  }

  private static String page(String path) {
    HttpResponse<String> reply = get("/" + indexer.network() + path);
    assertThat(reply.statusCode()).as(path).isEqualTo(200);
    return reply.body();
  }

  private static HttpResponse<String> get(String path) {
    return Served.send(HttpRequest.newBuilder(URI.create(indexer.apiUrl() + path)));
  }
}
