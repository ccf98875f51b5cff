package io.chaintally.app.algorand;

import static io.chaintally.app.testing.AlgorandSetup.awaitRound;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.chaintally.app.StakeRules;
import io.chaintally.app.testing.AlgorandSetup;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Recording;
import io.chaintally.chains.Moment;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.simnode.algorand.AlgorandNode;
import io.chaintally.simnode.algorand.RevealedRounds;
import io.chaintally.sink.StakeSettings;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each recording is indexed once, from a follower and with a restart of both sides in the middle.
 * Every test then compares that one index with the node's own answers.
 */
@ParameterizedClass
@ValueSource(strings = {"current", "rewards"})
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RecordingsTest {
  private static final String TOKEN = "0123456789abcdef";

  @Parameter String name;

  private Recording recording;
  private AlgorandNode node;
  private Indexer indexer;

  @BeforeParameterizedClassInvocation
  void index(String recordingName) throws Exception {
    recording = new Recording(recordingName);
    RevealedRounds rounds = new RevealedRounds(recording, 500);
    node = AlgorandNode.follower(rounds).requireToken(TOKEN);
    AlgorandSettings settings = AlgorandSettings.of(node.url()).withToken(TOKEN);
    AlgorandSetup setup = new AlgorandSetup(recordingName.equals("current") ? 3 : 1);
    try (Indexer first = setup.start(settings)) {
      first.awaitUntil(() -> node.syncRound() > 350);
    }
    indexer = setup.start(settings);
    awaitRound(indexer, 500);
    node.restart();
    rounds.revealUpTo(recording.latest());
    awaitRound(indexer, recording.latest());
  }

  @AfterParameterizedClassInvocation
  void stop() {
    if (indexer != null) {
      indexer.close();
      node.close();
    }
  }

  @Test
  void sqlHasTheNodesBalancesAtEveryCheckpoint() {
    List<List<String>> changes =
        indexer.sql("SELECT height, token, address, balance FROM balance_changes ORDER BY height");
    for (long round : recording.checkpoints()) {
      Map<List<String>, String> balances = new HashMap<>();
      changes.stream()
          .filter(change -> Long.parseLong(change.get(0)) <= round)
          .forEach(change -> balances.put(change.subList(1, 3), change.get(3)));
      balances.values().removeIf("0"::equals);
      assertThat(balances).as("round %d", round).isEqualTo(nodeBalances(round));
    }
    assertThat(indexer.sql("SELECT token, address, balance FROM balances"))
        .containsExactlyInAnyOrderElementsOf(
            nodeBalances(recording.latest()).entrySet().stream()
                .map(
                    entry ->
                        List.of(entry.getKey().get(0), entry.getKey().get(1), entry.getValue()))
                .toList());
  }

  /** A token is asked for again only once the node shows a change in it. */
  @Test
  void httpHasTheNodesHoldersAtEveryCheckpoint() {
    Map<String, Map<String, String>> checked = new HashMap<>();
    for (long round : recording.checkpoints()) {
      Map<String, Map<String, String>> expected = new HashMap<>();
      nodeBalances(round)
          .forEach(
              (key, balance) ->
                  expected
                      .computeIfAbsent(key.get(0), token -> new HashMap<>())
                      .put(key.get(1), balance));
      checked.keySet().forEach(token -> expected.putIfAbsent(token, Map.of()));
      expected.forEach(
          (token, holders) -> {
            if (!holders.equals(checked.put(token, holders))) {
              assertThat(holders(token, round)).as("%s at %d", token, round).isEqualTo(holders);
            }
          });
    }
  }

  @Test
  void everyRoundHasTheNodesStake() {
    StakeChecks checks = new StakeChecks(indexer, RecordedStake.of(recording));
    checks.throughTopics();
    checks.throughHttpAndStakeAt(1);
    checks.throughSnapshots();
    checks.throughAggregate("online_stake_ag10", 10, 1080);
    checks.throughAggregate("online_stake_ag1k", 1000, 1000);
  }

  @Test
  void pendingRewardsAreTheNodes() {
    for (long round : List.of(600L, recording.latest())) {
      for (JsonNode account : recording.truth().at("/accounts/" + round)) {
        String path =
            "/addresses/%s/balances?token=native&at=%d"
                .formatted(account.get("address").asText(), round);
        assertThat(indexer.get(path).at("/data/0/pendingRewards").asText())
            .isEqualTo(account.get("pending-rewards").asText());
      }
    }
  }

  /** The exporter documents its zero row 321 rounds after an exit, and one after a key's end. */
  @Test
  void theLaterExitLagKeepsEachLeaverForOneMoreRound() throws Exception {
    AlgorandSetup setup = new AlgorandSetup(1);
    setup.setStake(new StakeRules(321, StakeSettings.DEFAULT));
    List<JsonNode> exits =
        recording.events().stream()
            .filter(
                event ->
                    event
                        .path("kind")
                        .asText()
                        .matches("offline|inner-offline|close|close-refund|nonpart|suspended"))
            .toList();
    try (AlgorandNode server = AlgorandNode.blockServer(recording)) {
      // A restart in the one round in which a leaver is held back.
      long restart = exits.get(0).path("round").asLong();
      try (Indexer first =
          setup.start(
              AlgorandSettings.of(server.url()),
              new IndexRange(null, new Moment.Height(restart)))) {
        awaitRound(first, restart);
      }
      try (Indexer late = setup.start(AlgorandSettings.of(server.url()))) {
        awaitRound(late, recording.latest());
        List<StakeChecks.Round> expected = new ArrayList<>(RecordedStake.of(recording));
        for (JsonNode exit : exits) {
          int round = exit.path("round").asInt() + 320;
          String account = exit.path("account").asText();
          long stake = expected.get(round - 1).stakes().get(account);
          expected.get(round).stakes().put(account, stake);
          expected.set(
              round,
              new StakeChecks.Round(
                  expected.get(round).total() + stake, expected.get(round).stakes()));
        }
        new StakeChecks(late, expected).throughSnapshots();
      }
    }
  }

  @Test
  void anAddressIsFoundInLowerCase() {
    nodeBalances(recording.latest())
        .forEach(
            (key, balance) -> {
              String path =
                  "/addresses/%s/balances?token=%s"
                      .formatted(key.get(1).toLowerCase(Locale.ROOT), key.get(0));
              assertThat(indexer.get(path).at("/data/0/balance").asText()).isEqualTo(balance);
            });
  }

  @Test
  void assetsHaveTheNodesParameters() {
    List<JsonNode> assets =
        recording
            .truth()
            .at("/assets/" + recording.latest())
            .valueStream()
            .filter(JsonNode::isObject)
            .toList();
    assertThat(assets).hasSize(4);
    for (JsonNode asset : assets) {
      JsonNode parameters = asset.path("params");
      JsonNode token = indexer.get("/tokens/" + asset.path("index")).path("data");
      // The node leaves out the name that is not UTF-8: Odd, NUL, C3, (, FE, C1, then padding.
      String name = parameters.path("name").asText("Odd\uFFFD\uFFFD(\uFFFD\uFFFD");
      String unit = parameters.path("unit-name").asText("\uFFFD\uFFFDU");
      List<String> expected =
          List.of(
              name,
              unit,
              parameters.path("decimals").asText(),
              parameters.path("total").asText(),
              "complete");
      assertThat(
              Stream.of("name", "symbol", "decimals", "supply", "coverage")
                  .map(field -> token.path(field).asText()))
          .containsExactlyElementsOf(expected);
      assertThat(
              indexer.sql(
                  "SELECT name, symbol, toString(decimals), supply, coverage FROM tokens WHERE token = '%s'"
                      .formatted(asset.path("index"))))
          .containsExactly(expected);
    }
  }

  /** Only creation and destruction move an asset without a transfer, and only its creator's. */
  @Test
  void transfersExplainTheNodesAssetBalances() {
    Map<List<String>, BigInteger> sums = new HashMap<>();
    for (List<String> row :
        indexer.sql(
            "SELECT token, from_address, to_address, amount FROM transfers WHERE token != 'native'")) {
      sums.merge(
          List.of(row.get(0), row.get(1)), new BigInteger(row.get(3)).negate(), BigInteger::add);
      sums.merge(List.of(row.get(0), row.get(2)), new BigInteger(row.get(3)), BigInteger::add);
    }
    JsonNode assets = recording.truth().at("/assets/" + recording.latest());
    sums.keySet().removeIf(key -> assets.path(key.get(0)).isNull());
    for (JsonNode asset : Iterables.filter(assets, JsonNode::isObject)) {
      List<String> creator =
          List.of(asset.path("index").asText(), asset.at("/params/creator").asText());
      sums.merge(creator, asset.at("/params/total").bigIntegerValue(), BigInteger::add);
    }
    sums.values().removeIf(sum -> sum.signum() == 0);

    assertThat(Maps.transformValues(sums, BigInteger::toString))
        .isEqualTo(
            Maps.filterKeys(nodeBalances(recording.latest()), key -> !key.get(0).equals("native")));
  }

  /** Closing erases the node's count of an account's rewards, so those that closed are left out. */
  @Test
  void transfersFeesAndRewardsExplainTheNodesAlgoBalances() throws IOException {
    Map<String, Long> moved = new HashMap<>();
    indexer
        .sql(
            """
            SELECT to_address, toInt64(amount) FROM transfers WHERE token = 'native'
            UNION ALL SELECT from_address, -toInt64(amount) FROM transfers WHERE token = 'native'
            UNION ALL SELECT assumeNotNull(from_address), -toInt64(fee) FROM transactions
            """)
        .forEach(row -> moved.merge(row.get(0), Long.valueOf(row.get(1)), Long::sum));
    recording.events().stream()
        .filter(event -> event.path("kind").asText().startsWith("close"))
        .forEach(event -> moved.remove(event.path("account").asText()));
    JsonNode genesis = recording.truth().at("/accounts/0");
    List<JsonNode> senders =
        recording
            .truth()
            .at("/accounts/" + recording.latest())
            .valueStream()
            .filter(account -> moved.containsKey(account.path("address").asText()))
            .toList();
    assertThat(senders).hasSizeGreaterThan(20);
    for (JsonNode account : senders) {
      String address = account.path("address").asText();
      assertThat(genesis.path(address).path("amount").asLong() + moved.get(address))
          .isEqualTo(account.path("amount").asLong() - account.path("rewards").asLong());
    }
  }

  @Test
  void innerTransactionsHangOnTheirCallAndAreNotCounted() throws IOException {
    long round =
        recording.events().stream()
            .filter(event -> event.path("kind").asText().equals("inner-offline"))
            .findFirst()
            .orElseThrow()
            .path("round")
            .asLong();

    List<List<String>> rows =
        indexer.sql(
            "SELECT type, hash, issued_by FROM transactions WHERE height = %d ORDER BY position"
                .formatted(round));
    assertThat(rows).map(row -> row.get(0)).containsExactly("appl", "appl", "keyreg");
    assertThat(rows)
        .map(row -> row.get(2))
        .containsExactly(null, rows.get(0).get(1), rows.get(1).get(1));
    assertThat(indexer.get("/blocks/" + round).at("/data/transactions").asInt()).isOne();
  }

  private Map<String, String> holders(String token, long round) {
    return indexer
        .get("/tokens/%s/holders?limit=100&at=%d".formatted(token, round))
        .path("data")
        .valueStream()
        .collect(
            Collectors.toMap(
                row -> row.path("address").asText(), row -> row.path("balance").asText()));
  }

  /** The balances above zero, by token and address. */
  private Map<List<String>, String> nodeBalances(long round) {
    Map<List<String>, String> balances = new HashMap<>();
    for (JsonNode account : recording.truth().at("/accounts/" + round)) {
      String address = account.path("address").asText();
      balances.put(
          List.of("native", address), account.path("amount-without-pending-rewards").asText());
      for (JsonNode holding : account.path("assets")) {
        balances.put(
            List.of(holding.path("asset-id").asText(), address), holding.path("amount").asText());
      }
    }
    balances.values().removeIf("0"::equals);
    return balances;
  }
}
