package io.chaintally.ingest.evm;

import static io.chaintally.ingest.evm.JsonFields.address;
import static io.chaintally.ingest.evm.JsonFields.expect;
import static io.chaintally.ingest.evm.JsonFields.list;
import static io.chaintally.ingest.evm.JsonFields.nextField;
import static io.chaintally.ingest.evm.JsonFields.number;
import static io.chaintally.ingest.evm.JsonFields.quantity;
import static io.chaintally.ingest.evm.JsonFields.text;
import static io.chaintally.ingest.evm.JsonFields.word;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.base.CharMatcher;
import io.chaintally.avro.EvmLog;
import io.chaintally.avro.EvmReceipt;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.NodeException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;

/** A receipt, with the hashes that tie it to its transaction and block. */
record NodeReceipt(ByteBuffer transactionHash, ByteBuffer blockHash, EvmReceipt body) {
  private static final int WORD = 32;
  private static final CharMatcher EMPTY_BLOOM = CharMatcher.anyOf("0x");

  static NodeReceipt read(JsonParser json) throws IOException {
    expect(json, JsonToken.START_OBJECT);
    EvmReceipt body = new EvmReceipt();
    body.setExtra(new HashMap<>());
    ByteBuffer transactionHash = null;
    ByteBuffer blockHash = null;
    List<EvmLog> logs = null;
    boolean bloomIsSet = false;
    for (String field; (field = nextField(json)) != null; ) {
      switch (field) {
        case "transactionHash" -> transactionHash = word(json);
        case "blockHash" -> blockHash = word(json);
        case "status" -> body.setSuccess(number(json) == 1);
        case "gasUsed" -> body.setGasUsed(number(json));
        case "effectiveGasPrice" -> body.setEffectiveGasPrice(quantity(json));
        case "contractAddress" -> body.setContractAddress(address(json));
        case "logs" -> logs = list(json, NodeLog::readBody);
        case "logsBloom" ->
            bloomIsSet =
                (logs == null || logs.isEmpty()) && !EMPTY_BLOOM.matchesAllOf(json.getText());
        // These repeat the block and the transaction, or follow from them.
        case "blockNumber", "transactionIndex", "from", "to", "type", "cumulativeGasUsed" ->
            json.skipChildren();
        default -> body.getExtra().put(field, text(json));
      }
    }
    if (transactionHash == null || blockHash == null) {
      throw new NodeException("the node sent a receipt without its hashes");
    }
    if (logs == null || (logs.isEmpty() && bloomIsSet)) {
      throw new NodeException(
          "the node sent the receipt of " + Hex.of(transactionHash) + " without its logs");
    }
    body.setLogs(logs);
    // Beside a state root, some nodes add a status of 0 that means nothing.
    boolean hasRoot = body.getExtra().getOrDefault("root", "").length() > 2 * WORD;
    if (hasRoot && Boolean.FALSE.equals(body.getSuccess())) {
      body.setSuccess(null);
    }
    return new NodeReceipt(transactionHash, blockHash, body);
  }
}
