package io.chaintally.app.bitcoin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Sets;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Tables;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.ingest.bitcoin.BitcoinProbe;
import io.chaintally.ingest.bitcoin.BitcoinSource;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Failure;
import io.chaintally.simnode.Fault;
import io.chaintally.simnode.bitcoin.BitcoinChain;
import io.chaintally.simnode.bitcoin.BitcoinConfig;
import io.chaintally.simnode.bitcoin.BitcoinNode;
import io.chaintally.simnode.bitcoin.BitcoinNode.Trait;
import io.chaintally.simnode.bitcoin.Tx;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A start after the first spendable output, with and without a node that gives spent outputs. */
class MidChainTest {
  private static final int START = 30;

  private final BitcoinChain chain =
      new BitcoinChain(BitcoinConfig.demo(83, Instant.parse("2024-01-01T00:00:00Z")));

  @BeforeEach
  void mine() {
    chain.mine(60);
  }

  @ParameterizedTest
  @CsvSource({"PREVOUTS, verbosity 3", "TX_INDEX, getrawtransaction", ", Esplora"})
  void theOneProviderThatHasSpentOutputsGivesThemDespiteItsFaults(
      @Nullable Trait trait, String way) {
    try (BitcoinNode plain = BitcoinNode.core(chain);
        BitcoinNode able =
            trait == null ? BitcoinNode.esplora(chain) : BitcoinNode.core(chain, trait);
        BitcoinProbe probe = new BitcoinProbe(new Provider(able.url().toString()));
        BitcoinSource source =
            new BitcoinSource(BitcoinSetup.simulated(plain.url(), able.url()), coin -> {})) {
      probe.contact();
      assertThat(probe.abilities(START, START)).anyMatch(found -> found.text().contains(way));
      source.open(Map.of(), START);
      able.faults().inject(0.15, Fault.SHORT_BLOCK, Fault.CUT_OFF_BODY, Fault.MISSING_BATCH_ENTRY);

      for (SourceBlock block : source.fetch(START, 10)) {
        assertThat(
                block.frame().getBitcoin().getTransactions().stream()
                    .flatMap(each -> each.getInputs().stream())
                    .map(
                        input ->
                            input.getSpent().getOwner()
                                + " "
                                + Amounts.unsigned(input.getSpent().getAmount())))
            .containsExactlyElementsOf(
                chain.at(block.height()).transactions().stream()
                    .flatMap(each -> each.spent().stream())
                    .map(spent -> spent.script().owner() + " " + spent.amount())
                    .toList());
      }
    }
  }

  @Test
  void withoutThemWhatIsNotKnownIsNull() throws Exception {
    BitcoinChain small = new BitcoinChain(BitcoinConfig.small(84));
    small.mine(120);
    try (BitcoinNode node = BitcoinNode.core(small);
        Indexer indexer = new BitcoinSetup().start(BitcoinSetup.simulated(node.url()), START)) {
      indexer.awaitBlock(small.height(), small.head().hash());
      Map<String, Long> fees = new HashMap<>();
      Map<String, Long> deltas = new HashMap<>();
      for (long height = START; height <= small.height(); height++) {
        List<Tx> all = small.at(height).transactions();
        List<Tx> known =
            all.stream()
                .filter(each -> each.spent().stream().allMatch(spent -> spent.height() >= START))
                .toList();
        known.forEach(each -> fees.put(each.id(), each.fee()));
        Map<String, Long> before = small.balances(height - 1);
        Map<String, Long> after = small.balances(height);
        for (String owner :
            known.size() == all.size()
                ? Sets.union(before.keySet(), after.keySet())
                : Set.<String>of()) {
          deltas.put(
              height + owner, after.getOrDefault(owner, 0L) - before.getOrDefault(owner, 0L));
        }
      }
      deltas.values().removeIf(delta -> delta == 0);

      Tables tables = indexer.tables();
      assertThat(
              BitcoinSetup.amounts(
                  tables, "SELECT hash, fee FROM transactions WHERE fee IS NOT NULL"))
          .isEqualTo(fees);
      assertThat(
              BitcoinSetup.amounts(
                  tables,
                  "SELECT concat(height, address), delta FROM balance_changes WHERE delta IS NOT NULL"))
          .isEqualTo(deltas);
      assertThat(tables.number("SELECT countIf(delta IS NULL) FROM balance_changes")).isPositive();
      assertThat(tables.number("SELECT count(balance) FROM balance_changes")).isZero();
      assertThat(indexer.ask("/tokens/native/movers").status()).isEqualTo(422);
      assertThat(tables.sql("SELECT coverage, supply, holders FROM tokens"))
          .containsExactly(Arrays.asList("partial", null, null));
      List<String> unknown =
          tables
              .sql(
                  "SELECT hash, address FROM transactions JOIN outputs ON tx_hash = hash WHERE fee IS NULL AND address IS NOT NULL LIMIT 1")
              .get(0);
      assertThat(
              indexer.get("/addresses/" + unknown.get(1) + "/transactions?limit=1000").get("data"))
          .filteredOn(each -> each.get("hash").asText().equals(unknown.get(0)))
          .singleElement()
          .matches(each -> !each.has("change") && each.get("fee").isNull());
    }
  }

  @Test
  void aPrunedNodeIsRefusedUnlessAnotherHasTheBlocks() {
    try (BitcoinNode pruned = BitcoinNode.core(chain, Trait.PRUNED);
        BitcoinNode esplora = BitcoinNode.esplora(chain);
        BitcoinSource alone = new BitcoinSource(BitcoinSetup.simulated(pruned.url()), coin -> {});
        BitcoinSource helped =
            new BitcoinSource(BitcoinSetup.simulated(pruned.url(), esplora.url()), coin -> {})) {
      assertThatThrownBy(() -> alone.open(Map.of(), 0))
          .isInstanceOf(Failure.class)
          .hasMessageContainingAll("no longer has block 0", "--from");

      helped.open(Map.of(), 0);
      assertThat(helped.fetch(0, 20).get(19).hash()).isEqualTo(chain.at(19).hash());
      assertThat(helped.providers()).allMatch(health -> health.failures() == 0);
    }
  }
}
