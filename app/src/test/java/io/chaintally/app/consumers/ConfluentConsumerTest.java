package io.chaintally.app.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import io.chaintally.app.embedded.Platform;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Packages;
import io.chaintally.app.testing.Program;
import io.chaintally.app.testing.Stack;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.simnode.evm.Token;
import io.chaintally.simnode.evm.TokenKind;
import io.chaintally.sink.Retention;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Confluent's own clients read the topics through our registry. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ConfluentConsumerTest {
  private static final int FINALITY_DEPTH = 8;
  private static final List<Topic<?>> PUBLIC_TOPICS =
      List.of(
          Topic.RAW_BLOCKS,
          Topic.BLOCKS,
          Topic.TRANSFERS,
          Topic.BALANCE_CHANGES,
          Topic.TOKEN_TOTALS,
          Topic.TOKENS,
          Topic.PROGRESS);

  private static final EvmChain chain = new EvmChain(ChainConfig.small(31));
  private static EvmNode node;
  private static Indexer.Setup setup;
  private static Indexer indexer;

  @BeforeAll
  static void indexAChainWithReorganisations() throws Exception {
    chain.mine(30);
    node = EvmNode.start(chain, NodeOptions.defaults().withFinalityDepth(FINALITY_DEPTH));
    setup = Indexer.of(node.url()).genesis(chain.genesisJson()).shards(3);
    indexer = setup.start();
    awaitHead();
    chain.reorganise(5, 7);
    awaitHead();
    chain.reorganise(3, 2);
    awaitHead();
  }

  @AfterAll
  static void stop() {
    indexer.close();
    node.close();
  }

  @Test
  void exampleRebuildsTheBalancesFromTheFirstRecord() throws Exception {
    long finalHeight = chain.peakHeight() - FINALITY_DEPTH;
    indexer.awaitUntil(
        () -> indexer.get("/status").at("/data/finalHeight").asLong() == finalHeight);
    Platform platform = Stack.platform();

    try (Program example =
        example(
            "--api=" + indexer.apiUrl(),
            "--kafka=" + platform.kafka(),
            "--registry=" + platform.registryUrl())) {
      assertBalances(example.awaitSuccess(), chain.head());
      assertThat(example.errors())
          .contains("REVERT 30 " + chain.hashesAt(30).get(0))
          .contains(
              "%d %s, final up to %d".formatted(chain.height(), chain.head().hash(), finalHeight));
    }
  }

  /** Last, because it has the records deleted. */
  @Test
  @Order(Integer.MAX_VALUE)
  void exampleJoinsFromASnapshotOnceOldRecordsAreGone(@TempDir Path data) throws Exception {
    restart(new Retention(Duration.ZERO, 0, Duration.ofSeconds(1)));
    try (KafkaConsumer<byte[], byte[]> consumer = indexer.topics().consumer()) {
      var partitions = indexer.topics().partitions(Topic.BALANCE_CHANGES);
      indexer.awaitUntil(() -> !consumer.beginningOffsets(partitions).containsValue(0L));
      assertThat(consumer.beginningOffsets(partitions).values()).hasSize(3).allMatch(at -> at > 0);
    }
    // From here on, no record is deleted before the example has had time to read it.
    restart(Retention.DEFAULT);
    Files.write(
        data.resolve("endpoints.json"), Json.bytes(Stack.platform().endpoints(indexer.apiUrl())));

    try (Program example = example("--data=" + data)) {
      assertThat(example.awaitExit()).isEqualTo(1);
      assertThat(example.errors()).contains("Join with --snapshot");
    }
    long joined = chain.height();
    try (Program example = example("--data=" + data, "--snapshot", "--wait-for=" + (joined + 6))) {
      example.awaitText("snapshot of block " + joined);
      chain.reorganise(4, 10);

      assertBalances(example.awaitSuccess(), chain.head());
      assertThat(example.errors()).contains("REVERT " + (joined - 3));
    }
  }

  @Test
  @Tag("full")
  void javaScriptClientDecodesEveryPublicTopic(@TempDir Path folder) throws Exception {
    Topics topics = indexer.topics();
    Map<String, byte[]> values = new HashMap<>();
    PUBLIC_TOPICS.forEach(topic -> values.put(topics.name(topic), firstValue(topic)));
    Path file = Files.write(folder.resolve("values.json"), Json.bytes(values));

    JsonNode records =
        new ObjectMapper()
            .readTree(Packages.node("decode.js", Stack.platform().registryUrl(), file.toString()));

    for (Topic<?> topic : PUBLIC_TOPICS) {
      assertThat(records.get(topics.name(topic)).properties())
          .map(Map.Entry::getKey)
          .isEqualTo(topic.schema().getFields().stream().map(field -> field.name()).toList());
    }
    assertThat(records.get(topics.name(Topic.RAW_BLOCKS)).at("/header/hash").asText())
        .isEqualTo(chain.at(0).hash());
    assertThat(records.get(topics.name(Topic.BLOCKS)).get("time").asText())
        .isEqualTo(chain.at(0).time().toString());
  }

  private static void assertBalances(String csv, Ledger ledger) {
    List<List<String>> expected = new ArrayList<>();
    ledger
        .balances()
        .forEach(
            (id, holders) -> {
              if (ledger.token(id).map(Token::logsExplainBalances).orElse(true)) {
                String decimals = decimals(ledger, id);
                holders.forEach(
                    (holder, amount) ->
                        expected.add(List.of(id, holder, amount.toString(), decimals)));
              }
            });
    List<List<String>> rows = csv.lines().skip(1).map(Splitter.on(',')::splitToList).toList();

    assertThat(rows)
        .filteredOn(row -> ledger.token(row.get(0)).map(Token::logsExplainBalances).orElse(true))
        .containsExactlyInAnyOrderElementsOf(expected);
    String older = ledger.tokens(TokenKind.GENESIS).get(0).address();
    assertThat(rows)
        .filteredOn(row -> row.get(0).equals(older))
        .as("balances of a token that is older than its logs")
        .isNotEmpty()
        .allSatisfy(
            row -> assertThat(row.get(2)).isEqualTo(ledger.balance(older, row.get(1)).toString()));
  }

  private static String decimals(Ledger ledger, String id) {
    return ledger.token(id).map(token -> Objects.toString(token.decimals(), "")).orElse("18");
  }

  private static Program example(String... options) throws Exception {
    List<String> command =
        new ArrayList<>(List.of(Packages.PYTHON, "balances.py", indexer.network()));
    command.addAll(List.of(options));
    return new Program(
        Packages.ROOT.resolve("docs/examples"),
        Map.of("PYTHONPATH", Packages.pip().toString()),
        command);
  }

  private static byte[] firstValue(Topic<?> topic) {
    KafkaConsumer<byte[], byte[]> consumer = indexer.topics().consumer();
    try {
      consumer.assign(indexer.topics().partitions(topic));
      consumer.seekToBeginning(consumer.assignment());
      List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
      indexer.awaitUntil(
          () -> {
            consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            return !records.isEmpty();
          });
      return records.get(0).value();
    } finally {
      Topics.closeNow(consumer);
    }
  }

  private static void restart(Retention retention) throws Exception {
    indexer.close();
    indexer = setup.retention(retention).start();
  }

  private static void awaitHead() {
    indexer.awaitBlock(chain.height(), chain.head().hash());
  }
}
