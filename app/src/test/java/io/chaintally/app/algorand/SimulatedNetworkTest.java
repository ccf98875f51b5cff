package io.chaintally.app.algorand;

import static io.chaintally.app.testing.AlgorandSetup.awaitRound;
import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.app.testing.AlgorandSetup;
import io.chaintally.app.testing.Indexer;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.ingest.algorand.SeedOrigin;
import io.chaintally.schemas.Failure;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.algorand.AlgorandChain;
import io.chaintally.simnode.algorand.AlgorandConfig;
import io.chaintally.simnode.algorand.AlgorandNode;
import io.chaintally.simnode.algorand.OnlineAccounts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole pipeline on a simulated network, with proposers, payouts and rising rewards. */
class SimulatedNetworkTest {
  private final AlgorandChain chain =
      new AlgorandChain(AlgorandConfig.small(1).withRewardsEvery(7));
  private final AlgorandSetup setup = new AlgorandSetup(1);

  @AfterEach
  void closeChain() {
    chain.close();
  }

  @Test
  void followsABlockServerPastItsNewestRound() throws Exception {
    chain.mine(1_000);
    try (AlgorandNode node = AlgorandNode.blockServer(chain);
        Indexer indexer = setup.start(AlgorandSettings.of(node.url()))) {
      awaitRound(indexer, 1_000);
      chain.mine(3);
      awaitRound(indexer, 1_003);

      assertThat(balances(indexer, "native")).isEqualTo(chain.truth().balances(1_003));
      assertThat(chain.truth().assetBalances(1_003))
          .hasSize(3)
          .allSatisfy((asset, holders) -> assertThat(balances(indexer, asset)).isEqualTo(holders));
      assertThat(indexer.sql("SELECT producer FROM blocks WHERE height > 0 ORDER BY height"))
          .isEqualTo(
              LongStream.rangeClosed(1, 1_003)
                  .mapToObj(round -> List.of(chain.truth().proposer(round)))
                  .toList());
    }
  }

  @Test
  void theSyncRoundNeverPassesKafkaAndALostDeltaStopsWithTheRemedy() throws Exception {
    List<Long> premature = new CopyOnWriteArrayList<>();
    try (AlgorandNode node = AlgorandNode.follower(chain)) {
      AlgorandSettings settings = AlgorandSettings.of(node.url());
      try (Indexer indexer = setup.start(settings);
          CommittedFrames kafka = new CommittedFrames(indexer.topics())) {
        awaitRound(indexer, 0);
        node.onSync(
            round -> {
              if (round > 1 && !kafka.has(round - 1)) {
                premature.add(round);
              }
            });
        chain.mine(60);
        indexer.awaitUntil(() -> node.syncRound() == 61);
        node.onSync(round -> {});
      }
      assertThat(premature).isEmpty();

      chain.mine(10);
      node.dropDeltas();
      try (Indexer indexer = setup.start(settings)) {
        assertThat(indexer.pipeline().failure().get(1, TimeUnit.MINUTES))
            .isInstanceOf(Failure.class)
            .hasMessageContainingAll("no longer has the delta of round 61", "Pass a block server");
      }
    }
  }

  @Test
  void startsFromASeedAndResumesWithoutIt(@TempDir Path folder) throws Exception {
    chain.mine(420);
    Path file =
        Files.write(folder.resolve("seed.json"), Json.bytes(OnlineAccounts.export(chain, 400)));
    try (AlgorandNode node = AlgorandNode.follower(chain)) {
      AlgorandSettings settings = AlgorandSettings.of(node.url());
      try (Indexer indexer = setup.start(settings.withSeed(new SeedOrigin.File(file)))) {
        awaitRound(indexer, 420);
      }
      chain.mine(20);
      try (Indexer indexer = setup.start(settings)) {
        awaitRound(indexer, 440);

        assertThat(indexer.sql("SELECT min(height), count() FROM blocks"))
            .containsExactly(List.of("401", "40"));
        assertThat(indexer.sql("SELECT DISTINCT coverage FROM tokens"))
            .containsExactly(List.of("partial"));
        Map<String, Long> known = balances(indexer, "native");
        assertThat(chain.truth().balances(440)).containsAllEntriesOf(known);
        assertThat(known.keySet()).containsAll(chain.truth().stakes(440 + 320).keySet());
      }
    }
  }

  private static Map<String, Long> balances(Indexer indexer, Object token) {
    return indexer
        .sql("SELECT address, balance FROM balances WHERE token = '%s'".formatted(token))
        .stream()
        .collect(Collectors.toMap(row -> row.get(0), row -> Long.valueOf(row.get(1))));
  }
}
