package io.chaintally.app.recorded;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.simnode.Json;
import java.util.List;

/** What a node says about one block. An answer that it lacks is a missing node. */
record Answers(JsonNode block, JsonNode receipts, JsonNode diffs) {
  static final String TRANSFER =
      "0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef";
  static final String TRANSFER_BATCH =
      "0x4a39dc06d4c0dbc64b70af90fd698a233a518aa5d07e595d983b8c0526c8f7fb";

  static Answers of(JsonNode file) {
    return new Answers(file.path("block"), file.path("receipts"), file.at("/traces/prestateDiff"));
  }

  /** A made-up block around these receipts, with no more in it than an indexer needs. */
  static Answers around(String hash, long seconds, JsonNode receipts) {
    ObjectNode block = Json.object().put("number", "0x0").put("hash", hash);
    block.put("parentHash", word(0)).put("timestamp", hex(seconds));
    ArrayNode transactions = block.putArray("transactions");
    long gas = 0;
    for (JsonNode receipt : receipts) {
      transactions.addObject().set("hash", receipt.get("transactionHash"));
      gas += Long.decode(receipt.path("gasUsed").asText());
    }
    return new Answers(block.put("gasUsed", hex(gas)), receipts, MissingNode.getInstance());
  }

  /** A made-up block of one transaction with these logs. */
  static Answers withLogs(String hash, long seconds, List<JsonNode> logs) {
    return around(hash, seconds, Json.array().add(receipt(hash, hash, logs)));
  }

  static ObjectNode receipt(String blockHash, String transactionHash, List<JsonNode> logs) {
    ObjectNode receipt = Json.object().put("blockHash", blockHash).put("gasUsed", "0x0");
    receipt.put("transactionHash", transactionHash).putArray("logs").addAll(logs);
    return receipt;
  }

  static JsonNode log(String contract, String data, String... topics) {
    ObjectNode log = Json.object().put("address", contract).put("data", data);
    List.of(topics).forEach(log.putArray("topics")::add);
    return log;
  }

  static String word(long value) {
    return "0x%064x".formatted(value);
  }

  static String hex(long value) {
    return "0x%x".formatted(value);
  }

  long height() {
    return Long.decode(block.path("number").asText());
  }

  long seconds() {
    return Long.decode(block.path("timestamp").asText());
  }

  String hash() {
    return block.path("hash").asText();
  }

  List<JsonNode> transactions() {
    return block.path("transactions").valueStream().toList();
  }

  List<JsonNode> logs() {
    return receipts.valueStream().flatMap(receipt -> receipt.path("logs").valueStream()).toList();
  }

  /** The same block and receipts at another place in a chain. */
  Answers at(long height, String parentHash) {
    ObjectNode moved = block.deepCopy();
    moved.put("number", hex(height)).put("parentHash", parentHash);
    return new Answers(moved, receipts, MissingNode.getInstance());
  }

  Answers after(Answers parent) {
    return at(parent.height() + 1, parent.hash());
  }
}
