package io.chaintally.app.hathor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Futures;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Packages;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.hathor.HathorSettings;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.hathor.EventLog;
import io.chaintally.simnode.hathor.HathorNode;
import io.chaintally.sink.Retention;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The event streams of hathor-core's own simulator, through the whole pipeline. */
class RecordedHathorTest {
  private static final Path FOLDER = Packages.ROOT.resolve("../shared/data/hathor-public");
  private static final Map<String, Future<Indexer>> INDEXERS = new LinkedHashMap<>();
  private static final List<HathorNode> NODES = new ArrayList<>();

  static List<String> scenarios() {
    return List.of(
        "only_load",
        "single_chain_one_block",
        "single_chain_blocks_and_transactions",
        "reorg",
        "unvoided_transaction",
        "invalid_mempool",
        "empty_script");
  }

  @BeforeAll
  static void index() throws IOException {
    if (!Files.isDirectory(FOLDER)) {
      String reason = "Skipped: there are no recorded events in " + FOLDER.normalize();
      // Maven counts skipped tests without showing why.
      System.err.println(reason);
      abort(reason);
    }
    ExecutorService starters = Executors.newCachedThreadPool();
    for (String scenario : scenarios()) {
      EventLog log = new EventLog();
      messages(scenario).forEach(message -> log.add(message.get("event")));
      HathorNode node = new HathorNode(log, new HathorNode.Identity("unittests", "peer", scenario));
      NODES.add(node);
      // The wallet service's expectations lock rewards as mainnet does.
      HathorSettings settings = new HathorSettings(new Provider(node.url()), null, 300);
      NetworkPlan plan =
          NetworkPlan.hathor(
              "hathor-" + scenario.substring(Math.max(0, scenario.length() - 30)),
              settings,
              new IndexRange(null, null),
              1,
              Retention.DEFAULT);
      INDEXERS.put(scenario, starters.submit(() -> new Indexer(plan)));
    }
    starters.shutdown();
  }

  @AfterAll
  static void stop() {
    INDEXERS.values().parallelStream().forEach(each -> Futures.getUnchecked(each).close());
    NODES.forEach(HathorNode::close);
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void itGivesItsExpectedFile(String scenario) throws Exception {
    Indexer indexer = indexed(scenario);
    JsonNode expected = Json.read(Files.readAllBytes(FOLDER.resolve(scenario + ".expected.json")));

    Expected.assertRows(
        indexer,
        "SELECT token, address, balance FROM balances",
        expected
            .get("derived_totals")
            .propertyStream()
            .filter(total -> total.getValue().asLong() != 0)
            .map(total -> Expected.row("native", total.getKey(), total.getValue()))
            .toList());
    assertThat(
            indexer
                .tables()
                .number(
                    "SELECT (SELECT sum(amount) FROM outputs WHERE address IS NULL) - (SELECT sum(amount) FROM inputs WHERE address IS NULL)"))
        .isEqualTo(expected.get("derived_no_address_total").asLong());
    if (expected.has("upstream_other_seed")) {
      assertThat(
              indexer.sql("SELECT balance FROM balances").stream()
                  .map(row -> Long.valueOf(row.get(0))))
          .containsExactlyInAnyOrderElementsOf(
              expected
                  .get("upstream_other_seed")
                  .valueStream()
                  .map(held -> held.get("locked").asLong() + held.get("unlocked").asLong())
                  .filter(total -> total != 0)
                  .toList());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"reorg", "single_chain_blocks_and_transactions", "unvoided_transaction"})
  void theLockedPartsAreThoseOfTheWalletService(String scenario) throws Exception {
    JsonNode expected = Json.read(Files.readAllBytes(FOLDER.resolve(scenario + ".expected.json")));

    Expected.assertRows(
        indexed(scenario),
        "SELECT unlocked, locked FROM locked_balances",
        expected
            .get("upstream_other_seed")
            .valueStream()
            .map(held -> Expected.row(held.get("unlocked"), held.get("locked")))
            .filter(row -> !row.equals(List.of("0", "0")))
            .toList());
  }

  /** Reported as hathor-wallet-lib issue 581: a voided transaction's inputs stayed spent. */
  @Test
  void aRemovedTransactionGivesItsInputsBack() throws Exception {
    Indexer indexer = indexed("invalid_mempool");
    JsonNode removed = messages("invalid_mempool").get(40).at("/event/data");
    String owner = removed.at("/inputs/0/spent_output/decoded/address").asText();

    assertThat(indexer.get("/addresses/%s/changes".formatted(owner)).findValuesAsText("balance"))
        .containsExactly("6400", "1000", "6400");
    assertThat(
            indexer
                .get("/transactions/" + removed.get("hash").asText())
                .at("/data/voided")
                .asBoolean())
        .isTrue();
  }

  private static Indexer indexed(String scenario) throws Exception {
    List<JsonNode> accepted =
        messages(scenario).stream()
            .map(message -> message.get("event"))
            .filter(event -> event.get("type").asText().equals("NEW_VERTEX_ACCEPTED"))
            .toList();
    JsonNode last = Iterables.getLast(accepted);
    Indexer indexer = INDEXERS.get(scenario).get();
    indexer.awaitBlock(accepted.size() - 1, last.get("id") + "-" + last.at("/data/hash").asText());
    return indexer;
  }

  private static List<JsonNode> messages(String scenario) throws IOException {
    try (Reader lines = Files.newBufferedReader(FOLDER.resolve(scenario + ".events.jsonl"))) {
      return new ObjectMapper().readerFor(JsonNode.class).<JsonNode>readValues(lines).readAll();
    }
  }
}
