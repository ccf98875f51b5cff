package io.chaintally.app.anvil;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.chains.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The token scopes against a real node's eth_getLogs: at the head, and over final blocks. */
@Tag("full")
class AnvilScopesTest {
  /** Anvil calls a block final at a depth of 64. */
  private static final int UNTIL_ALL_IS_FINAL = 70;

  @Test
  void balancesAtEveryHeightAreTheContracts() throws Exception {
    try (Anvil node = new Anvil(Scenario.GENESIS);
        Indexer follower = Indexer.of(node.url()).scope(Scope.ALL_TOKENS).start()) {
      Scenario scenario = new Scenario(node);
      scenario.play(() -> follower.awaitBlock(node.height(), node.hash(node.height())));
      long last = node.height();
      IntStream.range(0, UNTIL_ALL_IS_FINAL).forEach(block -> node.mine());
      Scope chosen = Scope.ofTokens(Lists.transform(scenario.assets(), Asset::id));
      try (Indexer backfill = Indexer.of(node.url()).scope(chosen).start()) {
        backfill.awaitBlock(node.height(), node.hash(node.height()));
        assertThat(backfill.tables().number("SELECT start_height FROM status")).isOne();
        assertThat(backfill.tables().number("SELECT count() FROM blocks"))
            .isLessThan(node.height());
        for (Asset asset : scenario.assets()) {
          for (long height = 1; height <= last; height++) {
            List<List<String>> held = new ArrayList<>();
            for (String address : scenario.addresses()) {
              held.add(Expected.row(address, asset.balance(node, address, height)));
            }
            held.removeIf(row -> row.get(1).equals("0"));
            String sql =
                "SELECT address, balance FROM balances_at(token = '%s', height = %d)"
                    .formatted(asset.id(), height);
            assertThat(follower.sql(sql)).as(sql).containsExactlyInAnyOrderElementsOf(held);
            assertThat(backfill.sql(sql)).as(sql).containsExactlyInAnyOrderElementsOf(held);
          }
        }
      }
    }
  }
}
