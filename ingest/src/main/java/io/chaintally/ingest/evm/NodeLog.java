package io.chaintally.ingest.evm;

import static io.chaintally.ingest.evm.JsonFields.address;
import static io.chaintally.ingest.evm.JsonFields.bytes;
import static io.chaintally.ingest.evm.JsonFields.expect;
import static io.chaintally.ingest.evm.JsonFields.list;
import static io.chaintally.ingest.evm.JsonFields.nextField;
import static io.chaintally.ingest.evm.JsonFields.number;
import static io.chaintally.ingest.evm.JsonFields.word;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.chaintally.avro.EvmLog;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.NodeException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A log with its place in the chain, as eth_getLogs gives it.
 *
 * @param seconds its block's time, or 0 if the node does not say
 */
record NodeLog(
    long height,
    ByteBuffer blockHash,
    long seconds,
    ByteBuffer transactionHash,
    long transactionIndex,
    EvmLog body) {
  /** Some chains count logIndex for each transaction. */
  static final Comparator<NodeLog> CHAIN_ORDER =
      Comparator.comparingLong(NodeLog::height)
          .thenComparingLong(NodeLog::transactionIndex)
          .thenComparingLong(log -> requireNonNullElse(log.body().getLogIndex(), 0L));

  private static final int WORD = 32;
  private static final int BYTES_BESIDE_TOPICS_AND_DATA = 64;

  static NodeLog read(JsonParser json) throws IOException {
    expect(json, JsonToken.START_OBJECT);
    EvmLog body = new EvmLog();
    long height = -1;
    long seconds = 0;
    long transactionIndex = -1;
    ByteBuffer blockHash = null;
    ByteBuffer transactionHash = null;
    for (String field; (field = nextField(json)) != null; ) {
      switch (field) {
        case "blockNumber" -> height = number(json);
        case "blockHash" -> blockHash = word(json);
        case "blockTimestamp" -> seconds = number(json);
        case "transactionHash" -> transactionHash = word(json);
        case "transactionIndex" -> transactionIndex = number(json);
        case "removed" -> {
          if (json.getValueAsBoolean()) {
            throw new NodeException("the node sent a log that a reorganisation removed");
          }
        }
        default -> readField(json, field, body);
      }
    }
    if (height < 0
        || blockHash == null
        || transactionHash == null
        || transactionIndex < 0
        || body.getLogIndex() == null) {
      throw new NodeException("the node sent a log without its block, transaction or index");
    }
    return new NodeLog(height, blockHash, seconds, transactionHash, transactionIndex, whole(body));
  }

  /** For a log within a receipt. */
  static EvmLog readBody(JsonParser json) throws IOException {
    expect(json, JsonToken.START_OBJECT);
    EvmLog body = new EvmLog();
    for (String field; (field = nextField(json)) != null; ) {
      readField(json, field, body);
    }
    return whole(body);
  }

  /** The logs of each block. They must be in order. */
  static NavigableMap<Long, List<NodeLog>> byBlock(List<NodeLog> logs) {
    NavigableMap<Long, List<NodeLog>> blocks = new TreeMap<>();
    int first = 0;
    for (int end = 1; end <= logs.size(); end++) {
      if (end == logs.size() || logs.get(end).height != logs.get(first).height) {
        blocks.put(logs.get(first).height, logs.subList(first, end));
        first = end;
      }
    }
    return blocks;
  }

  /** Roughly what it takes in a frame. */
  int size() {
    return BYTES_BESIDE_TOPICS_AND_DATA + body.getTopics().remaining() + body.getData().remaining();
  }

  /** What a log tells of its block. */
  EvmNode.Header header() {
    return new EvmNode.Header(
        height, Hex.of(blockHash), Instant.ofEpochSecond(seconds), null, null);
  }

  private static void readField(JsonParser json, String field, EvmLog log) throws IOException {
    switch (field) {
      case "address" -> log.setAddress(address(json));
      case "data" -> log.setData(bytes(json));
      case "logIndex" -> log.setLogIndex(number(json));
      case "topics" -> {
        List<ByteBuffer> topics = list(json, JsonFields::word);
        ByteBuffer joined = ByteBuffer.allocate(WORD * topics.size());
        topics.forEach(joined::put);
        log.setTopics(joined.flip());
      }
      default -> json.skipChildren();
    }
  }

  private static EvmLog whole(EvmLog log) {
    if (log.getAddress() == null || log.getTopics() == null || log.getData() == null) {
      throw new NodeException("the node sent a log without its address, topics or data");
    }
    return log;
  }
}
