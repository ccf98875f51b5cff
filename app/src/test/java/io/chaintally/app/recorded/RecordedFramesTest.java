package io.chaintally.app.recorded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Stack;
import io.chaintally.avro.EvmTransaction;
import io.chaintally.avro.Frame;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.FrameKind;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.Topic;
import io.chaintally.simnode.Json;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** Ingest reads what real nodes sent, and refuses what is not whole. */
class RecordedFramesTest {
  private static final Logger IDENTITY_LOG =
      (Logger) LoggerFactory.getLogger("io.chaintally.ingest.evm.EvmIdentity");

  /** It would say of each file that the node has no state diffs. */
  @BeforeAll
  static void muteWarning() {
    IDENTITY_LOG.setLevel(Level.ERROR);
  }

  @AfterAll
  static void restoreWarning() {
    IDENTITY_LOG.setLevel(null);
  }

  @BeforeEach
  void needRecordings() {
    Recordings.assumePresent();
  }

  @Test
  void everyCompleteBlockSurvivesAsAFrame() throws IOException {
    List<String> files = Recordings.list("", ".json.gz");
    assertThat(files).isNotEmpty();
    for (String name : files) {
      JsonNode file = Recordings.json(name);
      assertBecomesFrame(name, file.path("chainId").asLong(), Answers.of(file));
    }
  }

  @Test
  void blocksSincePragueAreReadOnlyWithReceipts() throws IOException {
    List<String> files = Recordings.list("partial", ".block-only.json.gz");
    assertThat(files).isNotEmpty();
    for (String name : files) {
      Answers bare = Answers.of(Recordings.json(name));
      try (StandInNode node = new StandInNode(1, List.of(bare))) {
        assertThatThrownBy(node::fetch)
            .isInstanceOf(NodeException.class)
            .hasMessageContaining("the receipts of block " + bare.height());
      }
      assertBecomesFrame(name, 1, withMadeUpReceipts(bare));
    }
  }

  @Test
  void receiptsSincePragueAreRead() throws IOException {
    List<String> files = Recordings.list("partial", ".receipts-only.json.gz");
    assertThat(files).isNotEmpty();
    for (String name : files) {
      JsonNode receipts = Recordings.json(name).get("receipts");
      assertBecomesFrame(
          name, 1, Answers.around(receipts.at("/0/blockHash").asText(), 0, receipts));
    }
  }

  @Test
  void blockWithMissingReceiptsIsAskedForAgainAndNeverStored() throws Exception {
    Answers broken = Answers.of(Recordings.json("partial/cronos-6541.missing-receipts.json.gz"));
    Answers parent =
        Answers.around(broken.block().path("parentHash").asText(), broken.seconds(), Json.array())
            .at(broken.height() - 1, Answers.word(0));
    try (StandInNode node = new StandInNode(25, List.of(parent));
        Indexer indexer = node.startIndexer()) {
      node.awaitHead(indexer);
      node.serve(List.of(parent, broken));
      indexer.awaitUntil(() -> node.callsOf("eth_getBlockReceipts") > 12);

      assertThat(indexer.sql("SELECT height FROM blocks")).containsExactly(List.of("6540"));
      assertThat(indexer.ask("/blocks/6541").status()).isEqualTo(404);
    }
  }

  private static void assertBecomesFrame(String name, long chainId, Answers answers) {
    Frame frame;
    try (StandInNode node = new StandInNode(chainId, List.of(answers))) {
      SourceBlock block = node.fetch().get(0);
      assertThat(block.hash()).as(name).isEqualTo(answers.hash());
      frame = block.frame();
    }
    long height = answers.height();
    frame.setHeader(
        new FrameHeader(
            0, 1L, FrameKind.APPLY, "evm", height, height, answers.hash(), -1L, height, true));
    AvroSerde<Frame> serde =
        Stack.platform().services().topics("recorded", 1).serde(Topic.RAW_BLOCKS);
    Frame read = serde.decode(serde.encode(frame));

    assertThat(read).as(name).isEqualTo(frame);
    assertThat(read.getParentHash()).isEqualTo(answers.block().path("parentHash").asText());
    List<EvmTransaction> transactions = read.getEvm().getTransactions();
    assertThat(transactions)
        .as(name)
        .map(each -> Hex.of(each.getHash()))
        .isEqualTo(answers.transactions().stream().map(each -> each.get("hash").asText()).toList());
    assertThat(transactions)
        .as(name)
        .map(EvmTransaction::getType)
        .isEqualTo(answers.transactions().stream().map(RecordedFramesTest::type).toList());
    assertThat(transactions.stream().flatMap(each -> each.getReceipt().getLogs().stream()))
        .as(name)
        .map(log -> Hex.of(log.getData()))
        .isEqualTo(answers.logs().stream().map(log -> log.get("data").asText()).toList());
  }

  private static Integer type(JsonNode transaction) {
    return transaction.hasNonNull("type") ? Integer.decode(transaction.get("type").asText()) : null;
  }

  private static Answers withMadeUpReceipts(Answers bare) {
    ArrayNode receipts = Json.array();
    for (JsonNode transaction : bare.transactions()) {
      receipts.add(Answers.receipt(bare.hash(), transaction.get("hash").asText(), List.of()));
    }
    ((ObjectNode) receipts.get(0)).set("gasUsed", bare.block().get("gasUsed"));
    return new Answers(bare.block(), receipts, bare.diffs());
  }
}
