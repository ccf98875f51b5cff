package io.chaintally.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.sink.Retention;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ReorganisationTest {
  /** Short, so that old versions are purged and the topics trimmed while the test reads. */
  private static final Retention BRIEF =
      new Retention(Duration.ofSeconds(1), 1 << 30, Duration.ofSeconds(8));

  @Test
  void endsLikeACleanRunAndIsRightMeanwhile() throws Exception {
    long seed = 12;
    EvmChain chain = new EvmChain(ChainConfig.small(seed));
    chain.mine(20);
    Random random = new Random(seed);
    try (EvmNode node = EvmNode.start(chain)) {
      Indexer.Setup setup =
          Indexer.of(node.url()).genesis(chain.genesisJson()).shards(3).retention(BRIEF);
      try (Indexer live = setup.start()) {
        follow(chain, live, random);
      }
      // Reorganised while nobody was watching.
      chain.reorganise(7, 9);
      try (Indexer live = setup.start();
          Indexer clean = Indexer.of(node.url()).genesis(chain.genesisJson()).start()) {
        follow(chain, live, random);
        clean.awaitBlock(chain.height(), chain.head().hash());

        assertThat(live.sql("SELECT count() > 20 FROM _reverts")).containsExactly(List.of("1"));
        new Expected(chain).assertViews(live);
        live.tables().assertSameAs(clean.tables().dump());
      }
    }
  }

  @Test
  void aStartBlockThatIsReplacedIsIndexedAgain() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(13));
    chain.mine(12);
    try (EvmNode node = EvmNode.start(chain);
        Indexer indexer = Indexer.of(node.url()).from(10).to(12).start()) {
      indexer.awaitBlock(12, chain.head().hash());
      chain.reorganise(5, 8);
      indexer.awaitBlock(12, chain.at(12).hash());

      assertThat(indexer.sql("SELECT hash FROM blocks ORDER BY height"))
          .isEqualTo(LongStream.of(10, 11, 12).mapToObj(h -> List.of(chain.at(h).hash())).toList());
    }
  }

  @Test
  void aReorganisationOfAFinalBlockStopsIndexing() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(14));
    chain.mine(30);
    try (EvmNode node = EvmNode.start(chain, NodeOptions.defaults().withoutFinality());
        Indexer indexer = Indexer.of(node.url()).reorgDepth(5).start()) {
      String indexed = chain.head().hash();
      indexer.awaitBlock(30, indexed);
      chain.reorganise(6, 7);

      assertThat(indexer.pipeline().failure().get(1, TimeUnit.MINUTES))
          .hasMessageContaining("replaced block 25, which was final");
      assertThat(indexer.get("/blocks/30").at("/data/hash").asText()).isEqualTo(indexed);
    }
  }

  /** Mines and reorganises at random, while another thread keeps checking answers. */
  private static void follow(EvmChain chain, Indexer indexer, Random random) throws Exception {
    indexer.awaitBlock(chain.height(), chain.head().hash());
    AtomicBoolean mining = new AtomicBoolean(true);
    CompletableFuture<Integer> reader =
        CompletableFuture.supplyAsync(
            () -> {
              int checked = 0;
              for (; mining.get(); checked++) {
                checkOneAnswer(chain, indexer, checked);
                // Without a pause it would take a core from the pipeline.
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(40));
              }
              return checked;
            },
            task -> new Thread(task).start());
    try {
      for (int step = 0; step < 18; step++) {
        if (random.nextBoolean()) {
          chain.mine(1 + random.nextInt(4));
        } else {
          int depth = 1 + random.nextInt(5);
          chain.reorganise(depth, Math.max(1, depth - 1 + random.nextInt(4)));
        }
        if (random.nextInt(4) > 0) {
          indexer.awaitBlock(chain.height(), chain.head().hash());
        }
      }
      indexer.awaitBlock(chain.height(), chain.head().hash());
    } finally {
      mining.set(false);
    }
    assertThat(reader.get()).as("answers checked").isGreaterThan(5);
  }

  /** An answer must equal the ledger after one of the blocks ever mined at the height it names. */
  private static void checkOneAnswer(EvmChain chain, Indexer indexer, int turn) {
    if (turn % 2 == 0) {
      JsonNode answer = indexer.get("/tokens/native/holders?limit=1000");
      List<List<String>> listed = new ArrayList<>();
      answer
          .get("data")
          .forEach(h -> listed.add(List.of(h.get("address").asText(), h.get("balance").asText())));
      assertThat(chain.hashesAt(answer.get("indexedHeight").asLong()))
          .map(hash -> Expected.richList(chain.at(hash), "native"))
          .contains(listed);
      return;
    }
    List<List<String>> rows =
        indexer.sql(
            """
            SELECT token, address, balance, (SELECT indexed_height FROM status) FROM balances
            WHERE token IN (SELECT token FROM tokens WHERE coverage = 'complete')
            """);
    assertThat(chain.hashesAt(Long.parseLong(rows.get(0).get(3))))
        .map(hash -> Expected.sorted(Expected.balanceRows(chain.at(hash))))
        .contains(Expected.sorted(Lists.transform(rows, row -> row.subList(0, 3))));
  }
}
