package io.chaintally.ingest.cosmos;

import static io.chaintally.ingest.cosmos.JsonWalk.elements;
import static io.chaintally.ingest.cosmos.JsonWalk.field;
import static io.chaintally.ingest.cosmos.JsonWalk.fields;
import static io.chaintally.ingest.cosmos.JsonWalk.text;

import com.fasterxml.jackson.core.JsonParser;
import io.chaintally.ingest.NodeException;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The result of block. */
final class NodeBlock {
  private static final Pattern HASH = Pattern.compile("[0-9A-F]{64}");

  String chainId = "";
  long height;
  String hash = "";

  /** Empty in a chain's first block. */
  String parentHash = "";

  /** In whole seconds, as they are stored. */
  Instant time = Instant.MIN;

  String proposer = "";
  final List<RawTransaction> transactions = new ArrayList<>();

  private NodeBlock() {}

  static NodeBlock read(JsonParser json) throws IOException {
    NodeBlock block = new NodeBlock();
    fields(
        json,
        name -> {
          switch (name) {
            case "block_id" -> field(json, "hash", () -> block.hash = text(json));
            case "block" -> fields(json, part -> block.readPart(part, json));
            default -> {}
          }
        });
    if (!HASH.matcher(block.hash).matches() || block.time.equals(Instant.MIN)) {
      throw new NodeException("the node sent a block without its hash or time");
    }
    return block;
  }

  private void readPart(String part, JsonParser json) throws IOException {
    if (part.equals("header")) {
      fields(json, name -> readHeader(name, json));
    } else if (part.equals("data")) {
      field(
          json,
          "txs",
          () -> elements(json, () -> transactions.add(RawTransaction.of(json.getBinaryValue()))));
    }
  }

  private void readHeader(String name, JsonParser json) throws IOException {
    switch (name) {
      case "chain_id" -> chainId = text(json);
      case "height" -> height = json.getValueAsLong();
      case "time" -> time = parseTime(text(json));
      case "last_block_id" -> field(json, "hash", () -> parentHash = text(json));
      case "proposer_address" -> proposer = text(json);
      default -> {}
    }
  }

  private static Instant parseTime(String text) {
    try {
      return Instant.parse(text).truncatedTo(ChronoUnit.SECONDS);
    } catch (DateTimeException e) {
      throw new NodeException("the node sent a block whose time is not RFC 3339", e);
    }
  }
}
