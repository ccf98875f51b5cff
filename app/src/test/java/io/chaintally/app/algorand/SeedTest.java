package io.chaintally.app.algorand;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.app.testing.Recording;
import io.chaintally.avro.AlgorandAccount;
import io.chaintally.avro.AlgorandRound;
import io.chaintally.chains.algorand.AlgorandFormat;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.ingest.algorand.AlgorandSource;
import io.chaintally.ingest.algorand.SeedOrigin;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Failure;
import io.chaintally.simnode.algorand.AlgorandChain;
import io.chaintally.simnode.algorand.AlgorandConfig;
import io.chaintally.simnode.algorand.AlgorandNode;
import io.chaintally.simnode.algorand.OnlineAccounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Starts above round 0, at the source alone. */
class SeedTest {
  private final AlgorandChain chain =
      new AlgorandChain(AlgorandConfig.small(2).withRewardsEvery(5));
  private final AlgorandNode node = AlgorandNode.follower(chain);

  @TempDir Path folder;

  @AfterEach
  void stop() {
    node.close();
    chain.close();
  }

  @Test
  void anIndexerThatMovesBetweenPagesGivesTheOnlineAccounts() {
    chain.mine(700);
    AtomicLong round = new AtomicLong(500);
    try (AlgorandNode indexer =
        AlgorandNode.indexer(chain, 4, () -> round.addAndGet(15)).requireToken("indexer-key")) {
      SourceBlock first =
          firstBlock(
              node, new SeedOrigin.Indexer(new Provider(indexer.url()), "indexer-key"), null);

      assertThat(first.height()).isEqualTo(round.get() + 1);
      assertIsOnlineSet(first);
    }
  }

  @Test
  void anExportAllowsALaterStart() throws IOException {
    chain.mine(700);

    SourceBlock first = firstBlock(node, file(OnlineAccounts.export(chain, 600)), 650L);

    assertThat(first.height()).isEqualTo(650);
    assertIsOnlineSet(first);
  }

  @ParameterizedTest
  @ValueSource(strings = {"current", "rewards"})
  void anExportMeetsARealNodesTotals(String name) throws IOException {
    Recording recording = new Recording(name);
    try (AlgorandNode server = AlgorandNode.blockServer(recording, 601, true)) {
      AlgorandRound first =
          firstBlock(server, file(OnlineAccounts.export(recording, 600)), null)
              .frame()
              .getAlgorand();

      assertThat(first.getSeed()).isNotEmpty();
      assertThat(Amounts.unsigned(first.getOnlineMoney()))
          .isEqualTo(recording.truth().at("/onlineMoney/601").bigIntegerValue());
    }
  }

  @Test
  void aSeedThatMissesAccountsIsRefused() throws IOException {
    chain.mine(20);
    ObjectNode export = OnlineAccounts.export(chain, 10);
    ArrayNode accounts = export.withArray("accounts");
    while (accounts.size() > 10) {
      accounts.remove(0);
    }
    SeedOrigin seed = file(export);

    assertThatThrownBy(() -> firstBlock(node, seed, null))
        .isInstanceOf(Failure.class)
        .hasMessageContainingAll(
            "microAlgos online after round 11, and the node has", "every online account");
    assertThat(node.syncRound()).isEqualTo(11);
  }

  @ParameterizedTest
  @CsvSource({
    "simnet-v1, mainnet-v1.0, its genesisId is \"mainnet-v1.0\"",
    "\"format\":1, \"format\":2, it has format 2",
    "voteLast, lastVote, 'in account 1, voteLast is missing'",
    "]}, '', is not JSON"
  })
  void aBadFileIsRefusedBeforeTheFollowerMoves(String part, String replacement, String cause)
      throws IOException {
    chain.mine(20);
    String export = OnlineAccounts.export(chain, 10).toString().replace(part, replacement);
    SeedOrigin seed = file(export);

    assertThatThrownBy(() -> firstBlock(node, seed, null))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(cause);
    assertThat(node.syncRound()).isOne();
  }

  @Test
  void aStartWithoutASeedOrBeforeItIsRefused() throws IOException {
    chain.mine(20);
    SeedOrigin seed = file(OnlineAccounts.export(chain, 10));

    assertThatThrownBy(() -> firstBlock(node, null, 5L))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("Give a seed");
    assertThatThrownBy(() -> firstBlock(node, seed, 10L))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("round 11 or later");
  }

  private void assertIsOnlineSet(SourceBlock block) {
    AlgorandRound round = block.frame().getAlgorand();
    long votingRound = block.height() + 320;
    Map<String, Long> stakes = new HashMap<>();
    for (AlgorandAccount account : round.getSeed()) {
      long microAlgos = Amounts.unsigned(account.getMicroAlgos()).longValue();
      long rewards = microAlgos / 1_000_000 * (round.getRewardsLevel() - account.getRewardsBase());
      if (account.getVoteLast() >= votingRound) {
        stakes.put(AlgorandFormat.address(account.getAddress()), microAlgos + rewards);
      }
    }
    assertThat(stakes).isEqualTo(chain.truth().stakes(votingRound));
  }

  private SeedOrigin file(Object content) throws IOException {
    return new SeedOrigin.File(Files.writeString(folder.resolve("seed.json"), content.toString()));
  }

  private static SourceBlock firstBlock(
      AlgorandNode from, @Nullable SeedOrigin seed, @Nullable Long asked) {
    try (AlgorandSource source =
        new AlgorandSource(AlgorandSettings.of(from.url()).withSeed(seed))) {
      long start = source.startHeight(asked);
      source.committed(start - 1);
      assertThat(source.head().height()).isGreaterThanOrEqualTo(start);
      return source.fetch(start, 1).get(0);
    }
  }
}
