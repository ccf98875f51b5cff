package io.chaintally.app.recorded;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.chaintally.app.testing.Indexer;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.web3j.crypto.Hash;
import org.web3j.utils.Numeric;

/** Real blocks go through the whole pipeline, and give what other projects derived from them. */
class RecordedBlocksTest {
  private static final String WETH = "0xc02aaa39b223fe8d0a0e5c4f27ead9083c756cc2";
  private static final Set<String> WRAPS =
      Set.of(
          Hash.sha3String("Deposit(address,uint256)"),
          Hash.sha3String("Withdrawal(address,uint256)"));
  private static final String TRANSFER_SINGLE =
      Hash.sha3String("TransferSingle(address,address,address,uint256,uint256)");

  /** The exports have only what Transfer logs say, with an ERC-721 item as the value. */
  private static final String EXPORTED_TRANSFERS =
      """
      SELECT token, from_address, to_address, ifNull(item_id, amount), tx_hash, log_index
      FROM transfers
      WHERE (tx_hash, log_index) IN (SELECT tx_hash, log_index FROM logs WHERE topic0 = '%s')
      """
          .formatted(Answers.TRANSFER);

  private static List<Answers> chain;
  private static StandInNode node;
  private static Indexer indexer;

  @BeforeAll
  static void indexEveryRecording() throws Exception {
    if (!Recordings.arePresent()) {
      return;
    }
    chain = SplicedChain.load();
    node = new StandInNode(1, chain);
    JsonNode tokens = Recordings.json("expected/token-metadata-calls.json");
    node.on(
        "eth_call",
        call ->
            tokens
                .path(call.param(0).path("to").asText())
                .at("/eth_call/" + call.param(0).path("data").asText() + "/result")
                .textValue());
    indexer = node.startIndexer();
    node.awaitHead(indexer);
  }

  @BeforeEach
  void needRecordings() {
    Recordings.assumePresent();
  }

  @AfterAll
  static void stop() {
    if (indexer != null) {
      indexer.close();
      node.close();
    }
  }

  @Test
  void everyBlockHasAllItsTransactionsLogsAndTransfers() {
    String counts =
        """
        SELECT hash, t.rows, l.rows, m.rows, malformed_logs FROM blocks AS b
        LEFT JOIN (SELECT height, count() AS rows FROM transactions GROUP BY height) AS t ON t.height = b.height
        LEFT JOIN (SELECT height, count() AS rows FROM logs GROUP BY height) AS l ON l.height = b.height
        LEFT JOIN (SELECT height, count() AS rows FROM transfers GROUP BY height) AS m ON m.height = b.height
        ORDER BY b.height
        """;
    assertThat(indexer.sql(counts))
        .containsExactlyElementsOf(chain.stream().map(RecordedBlocksTest::counts).toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ethereum-1755634-1755635.token_transfers.jsonl",
        "ethereum-17173049-17173050.token_transfers.jsonl.gz",
        "polygon-9013765-9013767.token_transfers.jsonl"
      })
  void transfersEqualTheExport(String file) {
    assertExport(
        file,
        EXPORTED_TRANSFERS,
        "token_address from_address to_address value transaction_hash log_index");
  }

  @Test
  void frontierTransfersEqualTheExport() {
    String hash = Answers.of(Recordings.json("ethereum-483920.json.gz")).hash();
    assertThat(indexer.sql(EXPORTED_TRANSFERS + inBlocks(Stream.of(hash))))
        .map(row -> String.join(",", row) + ",483920")
        .containsExactlyInAnyOrderElementsOf(
            Recordings.text("expected/ethereum-483920.token_transfers.csv")
                .lines()
                .skip(1)
                .toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ethereum-1755634-1755635.logs.jsonl",
        "ethereum-17173049-17173050.logs.jsonl.gz",
        "polygon-9013765-9013767.logs.jsonl"
      })
  void logsEqualTheExport(String file) {
    assertExport(
        file,
        """
        SELECT tx_hash, log_index, address, data, toUnixTimestamp(time),
          arrayFilter(topic -> topic IS NOT NULL, [topic0, topic1, topic2, topic3])
        FROM logs WHERE true
        """,
        "transaction_hash log_index address data block_timestamp topics");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ethereum-1755634-1755635", "polygon-9013765-9013767"})
  void transactionsEqualTheExport(String blocks) {
    assertExport(
        blocks + ".transactions.jsonl",
        """
        SELECT hash, position, type, nonce, from_address, to_address, value, gas_limit, input,
          gas_used, gas_price, created_contract, toUInt8(success)
        FROM transactions WHERE true
        """,
        "hash transaction_index transaction_type nonce from_address to_address value gas input"
            + " receipt_gas_used receipt_effective_gas_price receipt_contract_address"
            + " receipt_status");
  }

  /** These blocks have no state diffs, so of their native operations only the fees are known. */
  @Test
  void feesEqualTheListedOperations() throws IOException {
    List<String> files = Recordings.list("expected", ".mesh-operations.json.gz");
    assertThat(files).isNotEmpty();
    for (String file : files) {
      JsonNode block = Recordings.json(file).get("block");
      List<List<String>> fees = new ArrayList<>();
      // The first entry is the miner's reward.
      for (JsonNode entry : block.get("transactions").valueStream().skip(1).toList()) {
        fees.add(List.of(entry.at("/transaction_identifier/hash").asText(), feePaid(entry)));
      }
      String query = "SELECT hash, gas_used * gas_price FROM transactions WHERE true";
      assertThat(
              indexer.sql(query + inBlocks(Stream.of(block.at("/block_identifier/hash").asText()))))
          .as(file)
          .containsExactlyInAnyOrderElementsOf(fees);
    }
  }

  @Test
  void withoutDiffsACoinBalanceIsTheNodesAtThatBlock() {
    String hash = Answers.of(Recordings.json("ethereum-18000000.json.gz")).hash();
    JsonNode closing = Recordings.json("expected/ethereum-18000000.closing-balances.json");
    node.on(
        "eth_getBalance",
        call ->
            call.param(1).path("blockHash").asText().equals(hash)
                ? closing.get(call.param(0).asText())
                : null);
    String height =
        indexer.sql("SELECT height FROM blocks WHERE hash = '" + hash + "'").get(0).get(0);
    String address = closing.fieldNames().next();

    JsonNode answer = indexer.get("/addresses/" + address + "/balances?token=native&at=" + height);

    assertThat(answer.at("/data/0/balance").asText())
        .isEqualTo(Numeric.toBigInt(closing.get(address).asText()).toString());
  }

  @Test
  void oddlyEncodedNamesAreRead() {
    JsonNode tokens = Recordings.json("expected/token-metadata-calls.json");
    assertThat(tokens).isNotEmpty();
    for (Map.Entry<String, JsonNode> token : tokens.properties()) {
      String row = token.getValue().get("expected_csv").asText().lines().toList().get(1);
      JsonNode answer = indexer.get("/tokens/" + token.getKey()).get("data");
      assertThat(cells(answer, "id symbol name decimals"))
          .isEqualTo(
              Splitter.on(',').splitToStream(row).limit(4).map(Strings::emptyToNull).toList());
    }
  }

  private static void assertExport(String file, String query, String fields) {
    List<JsonNode> export = Recordings.jsonLines("expected/" + file);
    assertThat(
            indexer.sql(
                query + inBlocks(export.stream().map(row -> row.get("block_hash").asText()))))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            export.stream().map(row -> cells(row, fields)).toList());
  }

  private static String inBlocks(Stream<String> hashes) {
    return " AND height IN (SELECT height FROM blocks WHERE hash IN ('%s'))"
        .formatted(hashes.distinct().collect(joining("', '")));
  }

  private static List<String> cells(JsonNode row, String fields) {
    return Splitter.on(' ')
        .splitToStream(fields)
        .map(row::required)
        .map(cell -> cell.isArray() ? cell.toString() : cell.asText(null))
        .toList();
  }

  private static String feePaid(JsonNode transaction) {
    return transaction
        .get("operations")
        .valueStream()
        .filter(operation -> operation.get("type").asText().equals("FEE"))
        .map(operation -> new BigInteger(operation.at("/amount/value").asText()))
        .filter(amount -> amount.signum() < 0)
        .reduce(BigInteger.ZERO, BigInteger::subtract)
        .toString();
  }

  private static List<String> counts(Answers block) {
    int transfers = block.logs().stream().mapToInt(RecordedBlocksTest::transfersIn).sum();
    return Stream.of(block.hash(), block.transactions().size(), block.logs().size(), transfers, 0)
        .map(Object::toString)
        .toList();
  }

  private static int transfersIn(JsonNode log) {
    String event = log.at("/topics/0").asText();
    if (event.equals(Answers.TRANSFER_BATCH)) {
      // Two offsets and two lengths, besides an id and an amount for each.
      return (log.get("data").asText().length() / 64 - 4) / 2;
    }
    boolean wraps = log.get("address").asText().equals(WETH) && WRAPS.contains(event);
    return wraps || event.equals(Answers.TRANSFER) || event.equals(TRANSFER_SINGLE) ? 1 : 0;
  }
}
