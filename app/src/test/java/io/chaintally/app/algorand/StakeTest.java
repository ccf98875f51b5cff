package io.chaintally.app.algorand;

import static io.chaintally.app.testing.AlgorandSetup.awaitRound;
import static io.chaintally.app.testing.Expected.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.clickhouse.client.api.Client;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.app.StakeRules;
import io.chaintally.app.algorand.StakeChecks.Round;
import io.chaintally.app.embedded.EmbeddedClickHouse.User;
import io.chaintally.app.testing.AlgorandSetup;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Stack;
import io.chaintally.chains.Moment;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.ingest.algorand.SeedOrigin;
import io.chaintally.simnode.algorand.AlgorandChain;
import io.chaintally.simnode.algorand.AlgorandConfig;
import io.chaintally.simnode.algorand.AlgorandNode;
import io.chaintally.simnode.algorand.OnlineAccounts;
import io.chaintally.simnode.algorand.Rounds;
import io.chaintally.sink.Lease;
import io.chaintally.sink.StakeSettings;
import io.chaintally.sink.StoreEditor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the recordings lack: proposers, payouts, a change in every round, and other settings. */
class StakeTest {
  private static final int HEAD = 1_903;
  private static final int KNOWN = HEAD + 321;
  private static final AlgorandConfig CONFIG = AlgorandConfig.small(7).withRewardsEvery(50);

  private static AlgorandChain chain;
  private static AlgorandNode node;
  private static Indexer indexer;
  private static List<Round> truth;

  @TempDir Path folder;

  @BeforeAll
  static void index() throws Exception {
    chain = new AlgorandChain(CONFIG);
    chain.mine(HEAD);
    truth =
        IntStream.range(0, KNOWN)
            .mapToObj(
                round -> new Round(chain.truth().totalStake(round), chain.truth().stakes(round)))
            .toList();
    node = AlgorandNode.blockServer(chain);
    AlgorandSetup setup = new AlgorandSetup(1);
    try (Indexer first = setup.start(AlgorandSettings.of(node.url()), upTo(777))) {
      awaitRound(first, 777);
    }
    indexer = setup.start(AlgorandSettings.of(node.url()));
    awaitRound(indexer, HEAD);
  }

  @AfterAll
  static void stop() {
    indexer.close();
    node.close();
    chain.close();
  }

  @Test
  void everyRoundHasTheLedgersStake() {
    StakeChecks checks = new StakeChecks(indexer, truth);
    checks.throughTopics();
    checks.throughHttpAndStakeAt(101);
    checks.throughSnapshots();
    assertAggregates(checks, 10);
    assertThat(indexer.ask("/stake?round=" + KNOWN).status()).isEqualTo(422);
    assertThatThrownBy(() -> indexer.sql("SELECT * FROM stake_at(round = %d)".formatted(KNOWN)))
        .hasMessageContaining("not known");
  }

  @Test
  void totalsAndConcentrationFollowFromTheStakes() {
    Round round = truth.get(1500);
    List<Long> largestFirst =
        round.stakes().values().stream().sorted(Comparator.reverseOrder()).toList();
    JsonNode totals = indexer.get("/stake?round=1500").get("data");

    assertThat(totals.get("accounts").asInt()).isEqualTo(largestFirst.size());
    Map.of("accountsForThird", 3, "accountsForHalf", 2)
        .forEach(
            (field, parts) -> {
              int count = totals.get(field).asInt();
              assertThat(parts * sum(largestFirst.subList(0, count)))
                  .isGreaterThanOrEqualTo(round.total());
              assertThat(parts * sum(largestFirst.subList(0, count - 1))).isLessThan(round.total());
            });
    assertThat(
            indexer.sql(
                "SELECT round, stake, maxStake, onl FROM online_stake_totals WHERE round BETWEEN 1500 AND 1509"))
        .containsExactly(row(1500, round.total(), largestFirst.get(0), largestFirst.size()));
  }

  @Test
  void anAccountHasItsHistoryAndItsPendingRewards() {
    String address = Collections.min(truth.get(900).stakes().keySet());
    List<List<String>> expected = new ArrayList<>();
    long previous = 0;
    for (int round = 0; round < KNOWN; round++) {
      long stake = truth.get(round).stakes().getOrDefault(address, 0L);
      if (stake != previous) {
        expected.add(0, row(round, stake));
      }
      previous = stake;
    }

    assertThat(indexer.get("/stake/accounts/" + address + "/history?limit=1000").get("data"))
        .map(change -> row(change.get("round"), change.get("stake").asText()))
        .isEqualTo(expected);
    assertThat(indexer.get("/stake/accounts/" + address + "?round=900").at("/data/stake").asLong())
        .isEqualTo(truth.get(900).stakes().get(address));
    assertThat(chain.truth().pendingRewards(1234))
        .isNotEmpty()
        .allSatisfy(
            (holder, pending) ->
                assertThat(
                        indexer
                            .get("/addresses/" + holder + "/balances?token=native&at=1234")
                            .at("/data/0/pendingRewards")
                            .asText())
                    .isEqualTo(pending.toString()));
  }

  @Test
  void proposedBlocksStandBesideThoseExpected() {
    Map<String, Integer> proposed = new HashMap<>();
    Map<String, Double> expected = new HashMap<>();
    for (int round = 500; round <= 1700; round++) {
      long total = truth.get(round).total();
      proposed.merge(chain.truth().proposer(round), 1, Integer::sum);
      truth
          .get(round)
          .stakes()
          .forEach(
              (address, stake) -> expected.merge(address, (double) stake / total, Double::sum));
    }

    JsonNode listed = indexer.get("/stake/proposers?first=500&last=1700").get("data");
    assertThat(listed).hasSameSizeAs(expected.keySet());
    for (JsonNode each : listed) {
      String address = each.get("address").asText();
      assertThat(each.get("proposed").asInt()).isEqualTo(proposed.getOrDefault(address, 0));
      assertThat(each.get("expected").asDouble()).isCloseTo(expected.get(address), within(1e-6));
    }
  }

  @Test
  void theExportAndTheExpiringKeysAreTheNodesOnlineAccounts() throws Exception {
    JsonNode online =
        new ObjectMapper().readTree(OnlineAccounts.export(chain, HEAD).toString()).get("accounts");

    assertThat(indexer.get("/stake/export").at("/data/accounts"))
        .containsExactlyInAnyOrderElementsOf(online);
    assertThat(indexer.get("/stake/expiring?within=400").get("data").findValuesAsText("address"))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            online
                .valueStream()
                .filter(
                    key ->
                        key.get("voteLast").asLong() > HEAD
                            && key.get("voteLast").asLong() <= HEAD + 400)
                .map(key -> key.get("address").asText())
                .toList());
  }

  @Test
  void anIndexSeededFromTheExportKnowsTheRoundsFrom320After() throws Exception {
    Path seed =
        Files.writeString(
            folder.resolve("seed.json"),
            indexer.get("/stake/export?at=1234").get("data").toString());
    try (Indexer seeded =
        new AlgorandSetup(1)
            .start(AlgorandSettings.of(node.url()).withSeed(new SeedOrigin.File(seed)))) {
      awaitRound(seeded, HEAD);

      assertThat(seeded.ask("/stake?round=1554").status()).isEqualTo(422);
      for (String sql :
          List.of(
              "SELECT * FROM stake_at(round = 1555)",
              "SELECT * FROM online_stake WHERE round > 1555",
              "SELECT * FROM online_stake_ag10 WHERE round >= 1560",
              "SELECT * FROM online_stake_ag1k WHERE round >= 2000")) {
        Expected.assertRows(seeded, sql, indexer.sql(sql));
      }
    }
  }

  @Test
  void whatIsTurnedOnLaterOrRebuiltIsWholeAndOldRoundsStillReachTheCoarsestTable()
      throws Exception {
    AlgorandSetup setup = new AlgorandSetup(1);
    setup.setStake(new StakeRules(320, new StakeSettings(false, false, 10, 7, 70, 0)));
    try (Indexer off = setup.start(AlgorandSettings.of(node.url()), upTo(1200))) {
      awaitRound(off, 1200);
      assertThatThrownBy(() -> off.sql("SELECT * FROM online_stake"))
          .hasMessageContaining("turned off");
      assertThatThrownBy(() -> off.sql("SELECT * FROM online_stake_ag1k"))
          .hasMessageContaining("turned off");
      new StakeChecks(off, truth.subList(0, 1500)).throughHttpAndStakeAt(500);
    }
    setup.setStake(new StakeRules(320, new StakeSettings(true, true, 10, 1, 1, 1)));
    try (Indexer expiring = setup.start(AlgorandSettings.of(node.url()))) {
      awaitRound(expiring, HEAD);
      expiring.sql("OPTIMIZE TABLE _stake_ag10 FINAL", User.SINK);

      assertThat(expiring.sql("SELECT * FROM online_stake_ag10")).isEmpty();
      String coarsest = "SELECT * FROM online_stake_ag100k";
      Expected.assertRows(expiring, coarsest, indexer.sql(coarsest));
      new StakeChecks(expiring, truth).throughSnapshots();
    }
    try (Indexer restarted = setup.start(AlgorandSettings.of(node.url()))) {
      restarted.awaitUntil(
          () ->
              restarted
                  .sql("SELECT DISTINCT round FROM online_stake_ag1k")
                  .equals(List.of(row(2000))));
    }
    try (Client client = Stack.platform().clickHouse().login(User.SINK).connect()) {
      StakeSettings wider = new StakeSettings(true, true, 50, 0, 0, 0);
      new StoreEditor(new Lease(client, setup.network())).rebuild(wider);
      setup.setStake(new StakeRules(320, wider));
    }
    try (Indexer rebuilt = setup.start(AlgorandSettings.of(node.url()))) {
      assertAggregates(new StakeChecks(rebuilt, truth), 50);
    }
  }

  @Test
  void aStepThatWasCutShortCountsOnce() throws Exception {
    AlgorandSetup setup = new AlgorandSetup(1);
    try (Indexer first = setup.start(AlgorandSettings.of(node.url()), upTo(300))) {
      awaitRound(first, 300);
      first.sql(
          "ALTER TABLE _stake_derived ADD CONSTRAINT refuse CHECK name = 'snapshots'", User.SINK);
    }
    try (Indexer second = setup.start(AlgorandSettings.of(node.url()))) {
      second.awaitUntil(
          () -> !second.sql("SELECT 1 FROM _stake_ag100k WHERE through > 620").isEmpty());
      second.sql("ALTER TABLE _stake_derived DROP CONSTRAINT refuse", User.SINK);
      awaitRound(second, HEAD);

      assertAggregates(new StakeChecks(second, truth), 10);
    }
  }

  @Test
  void aSumThatDiffersFromTheNodesStopsIndexing() throws Exception {
    String genesis = new String(chain.genesisJson(), UTF_8);
    // The smallest, since a delta in the first round would mend the balance of its proposer.
    String stake = Long.toString(Collections.min(truth.get(0).stakes().values()));
    Rounds wrongGenesis =
        new Rounds() {
          @Override
          public byte[] genesisJson() {
            return genesis.replace(stake, "1").getBytes(UTF_8);
          }

          @Override
          public long latest() {
            return chain.latest();
          }

          @Override
          public byte[] block(long round) {
            return chain.block(round);
          }

          @Override
          public byte[] delta(long round) {
            return chain.delta(round);
          }
        };
    try (AlgorandNode lying = AlgorandNode.follower(wrongGenesis);
        Indexer stopped = new AlgorandSetup(1).start(AlgorandSettings.of(lying.url()))) {
      assertThat(stopped.pipeline().failure().get(1, TimeUnit.MINUTES))
          .hasStackTraceContaining("and the node says");
    }
  }

  @Test
  void anotherProgramsTablesAreLeftAlone() {
    AlgorandSetup setup = new AlgorandSetup(1);
    String table = "`" + setup.network() + "`.online_stake";
    indexer.sql("CREATE DATABASE `" + setup.network() + "`", User.SINK);
    indexer.sql("CREATE TABLE " + table + " ENGINE = Memory AS SELECT 7 AS round", User.SINK);

    assertThatThrownBy(() -> setup.start(AlgorandSettings.of(node.url())))
        .hasMessageContaining("did not make");
    assertThat(indexer.sql("SELECT * FROM " + table)).containsExactly(row(7));
  }

  private static void assertAggregates(StakeChecks checks, int bin) {
    int summed = KNOWN / bin * bin;
    checks.throughAggregate("online_stake_ag10", bin, summed);
    checks.throughAggregate("online_stake_ag1k", 1000, summed);
    checks.throughAggregate("online_stake_ag100k", 100_000, summed);
  }

  private static IndexRange upTo(long round) {
    return new IndexRange(null, new Moment.Height(round));
  }

  private static long sum(List<Long> stakes) {
    return stakes.stream().mapToLong(Long::longValue).sum();
  }
}
