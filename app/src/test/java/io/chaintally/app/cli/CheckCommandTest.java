package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.clickhouse.client.api.Client;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.embedded.Ports;
import io.chaintally.app.testing.Chaintally;
import io.chaintally.app.testing.Chaintally.Outcome;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Stack;
import io.chaintally.ingest.Auditor;
import io.chaintally.simnode.algorand.AlgorandChain;
import io.chaintally.simnode.algorand.AlgorandConfig;
import io.chaintally.simnode.algorand.AlgorandNode;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.sink.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
  @TempDir
  @SuppressWarnings("NullAway.Init")
  Path folder;

  private final EvmChain chain = new EvmChain(ChainConfig.small(63));

  @Test
  void theEstimateIsNearWhatARunAsksAndCheckThenResumes() throws Exception {
    chain.mine(1500);
    try (EvmNode node = EvmNode.start(chain)) {
      Indexer.Setup setup = Indexer.of(node.url()).to(1400);
      List<Object> options = List.of("--network", setup.network(), "--rpc", node.url());
      Outcome before = check(options, "--to", 1400, Stack.options());
      assertThat(before.status()).as(before.out()).isZero();
      assertThat(before.out())
          .contains("Blocks 0 to 1400 (1,401)", "Scaled from")
          .containsPattern("Kafka: .* Version: \\d")
          .doesNotContain("WARN");
      try (Client clickHouse = Stack.platform().services().reader().connect()) {
        assertThat(Store.networks(clickHouse)).doesNotContain(setup.network());
      }

      int asked = node.faults().requests();
      try (Indexer indexer = new Indexer(withoutAudits(setup.plan()))) {
        indexer.awaitUntil(() -> indexer.pipeline().status().publishedHeight() == 1400);
        asked = node.faults().requests() - asked;
        indexer.awaitUntil(() -> indexer.get("/status").path("indexedHeight").asInt() == 1400);
        assertThat(figure(before, "requests")).isCloseTo(asked, Percentage.withPercentage(40));
        assertThat(figure(before, "transactions"))
            .isCloseTo(
                indexer.tables().number("SELECT count() FROM transactions"),
                Percentage.withPercentage(15));
      }

      try (EvmNode other = EvmNode.start(new EvmChain(ChainConfig.small(63).withChainId(99)))) {
        Outcome after = check(options, "--rpc", other.url(), "--rpc-rate", 400, Stack.options());
        assertThat(after.status()).isEqualTo(1);
        assertThat(after.out())
            .contains("resumes at block 1401", "Blocks 1401 to 1500 (100)")
            .containsPattern(
                "FAIL .*provider 2 .*Chain 99, and that is not the chain of the stored");
      }
    }
  }

  @Test
  void whatANodeLacksIsAWarningWithItsConsequence() throws Exception {
    chain.mine(100);
    NodeOptions poor =
        NodeOptions.defaults()
            .withTraces(false)
            .withBlockReceipts(false)
            .withStateHistory(10)
            .withoutFinality();
    try (EvmNode node = EvmNode.start(chain, poor)) {
      Path file =
          Files.writeString(
              folder.resolve("run.yaml"),
              "rpc: %s\nfrom: 50\nreorg-depth: 12\ndisk-reserve: 0\n".formatted(node.url()));
      Outcome outcome = check("--config", file);

      assertThat(outcome.status()).as(outcome.out()).isZero();
      assertThat(outcome.out())
          .containsPattern("WARN .*finalized tag: .* final 12 below the head")
          .containsPattern("WARN .*block receipts: .* one call for each transaction")
          .containsPattern("WARN .*state diffs: .* no rich list")
          .containsPattern("WARN .*state at block 49: .* opening balances")
          .containsPattern("ok +Python: Version 3");
    }
  }

  @Test
  void eachFailureHasALineAndNoSecret() throws Exception {
    Ports closed = Ports.anyFree();
    Outcome outcome =
        check(
            "--rpc",
            closed.url(closed.api()) + "/secret-key",
            Stack.options().subList(0, 1),
            "--schema-registry",
            closed.url(closed.registry()),
            "--clickhouse",
            Stack.platform().services().writer().url(),
            "--clickhouse-user",
            "sink",
            "--clickhouse-password",
            "secret-word");

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.out())
        .containsPattern("FAIL +schema registry: .* Check --schema-registry")
        .containsPattern("FAIL +ClickHouse: .* refused the login")
        .containsPattern("FAIL +evm, provider 1 .* No EVM node answers");
    assertThat(outcome.out() + outcome.err()).doesNotContain("secret-");

    Outcome misspelt = check("--rpc", "localhost");
    assertThat(misspelt.status()).isEqualTo(1);
    assertThat(misspelt.out()).startsWith("FAIL  configuration: ");
  }

  @Test
  void aFollowerIsLeftWhereItIsAndABlockServerIsSampled() throws Exception {
    try (AlgorandChain rounds = new AlgorandChain(AlgorandConfig.small(3));
        AlgorandNode follower = AlgorandNode.follower(rounds);
        AlgorandNode indexer = AlgorandNode.indexer(rounds, 100, () -> 1);
        AlgorandNode server = AlgorandNode.blockServer(rounds)) {
      rounds.mine(40);
      List<Long> moves = new CopyOnWriteArrayList<>();
      follower.onSync(moves::add);
      Path file =
          Files.writeString(
              folder.resolve("run.yaml"),
              """
              disk-reserve: 1000000
              networks:
                near: {chain: algorand, rpc: "%s"}
                seeded: {chain: algorand, rpc: "%1$s", seed-indexer: "%3$s", from: 3}
                far: {chain: algorand, rpc: "%s"}
              """
                  .formatted(follower.url(), server.url(), indexer.url()));
      Outcome outcome = check("--config", file);

      assertThat(outcome.out())
          .contains(
              "An algod follower of",
              "near, backfill: No estimate",
              "seeded, backfill: No estimate",
              "A block server of")
          .containsPattern("far, backfill: Blocks 0 to 40 .* 4\\d requests")
          .containsPattern("FAIL +disk: .* indexing would pause");
      assertThat(moves).isEmpty();
    }
  }

  /** Audits go by the clock, and the estimate leaves them out. */
  private static NetworkPlan withoutAudits(NetworkPlan plan) {
    NetworkPlan.Feed feed = requireNonNull(plan.feed());
    return new NetworkPlan(
        plan.name(),
        plan.stored(),
        plan.retention(),
        new NetworkPlan.Feed(
            feed.connect(), clickHouse -> Auditor.NONE, feed.range(), feed.node()));
  }

  private Outcome check(Object... options) throws Exception {
    Path data = folder.resolve("data");
    Outcome outcome =
        Chaintally.run(
            Stream.concat(
                    Stream.of("check", "--data", data, Chaintally.FREE_PORTS), Stream.of(options))
                .toArray());
    assertThat(data).doesNotExist();
    return outcome;
  }

  private static long figure(Outcome outcome, String unit) {
    Matcher matcher = Pattern.compile("([\\d,]+) " + unit).matcher(outcome.out());
    assertThat(matcher.find()).isTrue();
    return Long.parseLong(matcher.group(1).replace(",", ""));
  }
}
