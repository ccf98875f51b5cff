package io.chaintally.simnode.evm;

import static io.chaintally.simnode.evm.Hex.quantity;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.simnode.Json;
import java.io.ByteArrayOutputStream;
import java.util.List;

/** Receipts and logs as geth sends them. */
final class ReceiptJson {
  private ReceiptJson() {}

  static ArrayNode receipts(Block block) {
    ArrayNode receipts = Json.array();
    long cumulativeGas = 0;
    int logIndex = 0;
    for (Transaction transaction : block.transactions()) {
      cumulativeGas += transaction.gasUsed();
      receipts.add(receipt(block, receipts.size(), cumulativeGas, logIndex));
      logIndex += transaction.logs().size();
    }
    return receipts;
  }

  static ObjectNode receipt(Block block, int index) {
    List<Transaction> upTo = block.transactions().subList(0, index + 1);
    return receipt(
        block,
        index,
        upTo.stream().mapToLong(Transaction::gasUsed).sum(),
        upTo.subList(0, index).stream().mapToInt(earlier -> earlier.logs().size()).sum());
  }

  private static ObjectNode receipt(Block block, int index, long cumulativeGas, int firstLogIndex) {
    Transaction transaction = block.transactions().get(index);
    int logIndex = firstLogIndex;
    ObjectNode json =
        Json.object()
            .put("blockHash", block.hash())
            .put("blockNumber", quantity(block.height()))
            .put("contractAddress", transaction.createdContract())
            .put("cumulativeGasUsed", quantity(cumulativeGas))
            .put("effectiveGasPrice", quantity(block.baseFee() + transaction.tip()))
            .put("from", transaction.from())
            .put("gasUsed", quantity(transaction.gasUsed()));
    ArrayNode logs = json.putArray("logs");
    for (Log log : transaction.logs()) {
      logs.add(log(block, index, logIndex++, log));
    }
    return json.put("logsBloom", Bloom.of(transaction.logs()))
        .put("status", transaction.succeeded() ? "0x1" : "0x0")
        .put("to", transaction.to())
        .put("transactionHash", transaction.hash())
        .put("transactionIndex", quantity(index))
        .put("type", transaction.legacy() ? "0x0" : "0x2");
  }

  /** The block's logs, one to a line, so that some can be picked without parsing. */
  static byte[] logLines(Block block) {
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    int logIndex = 0;
    for (int index = 0; index < block.transactions().size(); index++) {
      for (Log log : block.transactions().get(index).logs()) {
        lines.writeBytes(Json.bytes(log(block, index, logIndex++, log)));
        lines.write('\n');
      }
    }
    return lines.toByteArray();
  }

  private static ObjectNode log(Block block, int transactionIndex, int logIndex, Log log) {
    ObjectNode json = Json.object().put("address", log.address());
    ArrayNode topics = json.putArray("topics");
    log.topics().forEach(topics::add);
    return json.put("data", log.data())
        .put("blockNumber", quantity(block.height()))
        .put("transactionHash", block.transactions().get(transactionIndex).hash())
        .put("transactionIndex", quantity(transactionIndex))
        .put("blockHash", block.hash())
        .put("blockTimestamp", quantity(block.time().getEpochSecond()))
        .put("logIndex", quantity(logIndex))
        .put("removed", false);
  }
}
