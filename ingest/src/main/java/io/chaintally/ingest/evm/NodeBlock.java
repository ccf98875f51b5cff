package io.chaintally.ingest.evm;

import static io.chaintally.ingest.evm.JsonFields.address;
import static io.chaintally.ingest.evm.JsonFields.bytes;
import static io.chaintally.ingest.evm.JsonFields.expect;
import static io.chaintally.ingest.evm.JsonFields.list;
import static io.chaintally.ingest.evm.JsonFields.nextField;
import static io.chaintally.ingest.evm.JsonFields.number;
import static io.chaintally.ingest.evm.JsonFields.quantity;
import static io.chaintally.ingest.evm.JsonFields.text;
import static io.chaintally.ingest.evm.JsonFields.word;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.chaintally.avro.EvmBlock;
import io.chaintally.avro.EvmContract;
import io.chaintally.avro.EvmLog;
import io.chaintally.avro.EvmTokenLogs;
import io.chaintally.avro.EvmTransaction;
import io.chaintally.avro.EvmWithdrawal;
import io.chaintally.avro.Frame;
import io.chaintally.chains.evm.EvmAsset;
import io.chaintally.chains.evm.Hex;
import io.chaintally.chains.evm.TokenMove;
import io.chaintally.chains.evm.TokenMoves;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.SourceBlock;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A block with its transactions, as eth_getBlockByNumber gives it. Receipts are added later. */
record NodeBlock(
    long height,
    String hash,
    @Nullable String parentHash,
    Instant time,
    boolean mined,
    int uncles,
    EvmBlock body) {

  static NodeBlock read(JsonParser json) throws IOException {
    expect(json, JsonToken.START_OBJECT);
    EvmBlock body = new EvmBlock();
    body.setWithdrawals(List.of());
    body.setContracts(List.of());
    body.setExtra(new HashMap<>());
    Long height = null;
    Long seconds = null;
    String hash = null;
    String parentHash = null;
    List<EvmTransaction> transactions = null;
    int uncles = 0;
    for (String field; (field = nextField(json)) != null; ) {
      switch (field) {
        case "number" -> height = number(json);
        case "hash" -> hash = Hex.of(word(json));
        case "parentHash" -> parentHash = Hex.of(word(json));
        case "timestamp" -> seconds = number(json);
        case "miner" -> body.setMiner(address(json));
        case "gasUsed" -> body.setGasUsed(number(json));
        case "gasLimit" -> body.setGasLimit(quantity(json));
        case "baseFeePerGas" -> body.setBaseFeePerGas(quantity(json));
        case "transactions" -> transactions = list(json, NodeBlock::readTransaction);
        case "withdrawals" -> body.setWithdrawals(list(json, NodeBlock::readWithdrawal));
        case "uncles" -> {
          JsonNode hashes = json.readValueAsTree();
          uncles = hashes.size();
          body.getExtra().put(field, hashes.toString());
        }
        default -> body.getExtra().put(field, text(json));
      }
    }
    if (height == null || hash == null || parentHash == null || seconds == null) {
      throw new NodeException("the node sent a block without its number, hashes or time");
    }
    if (transactions == null) {
      throw new NodeException("the node sent block " + height + " without its transactions");
    }
    body.setTransactions(transactions);

    boolean mined = !body.getExtra().getOrDefault("difficulty", "0").matches("(0x)?0*");
    return new NodeBlock(
        height, hash, parentHash, Instant.ofEpochSecond(seconds), mined, uncles, body);
  }

  /** As the token scopes keep it. The logs must be in order. */
  static NodeBlock ofLogs(EvmNode.Header header, List<NodeLog> logs) {
    List<EvmTokenLogs> transactions = new ArrayList<>();
    EvmTokenLogs current = null;
    for (NodeLog log : logs) {
      if (current == null || !current.getTransactionHash().equals(log.transactionHash())) {
        current = new EvmTokenLogs(log.transactionHash(), new ArrayList<>(2), null);
        transactions.add(current);
      }
      current.getLogs().add(log.body());
    }
    EvmBlock body = new EvmBlock();
    body.setTransactions(List.of());
    body.setWithdrawals(List.of());
    body.setExtra(Map.of());
    body.setTokenLogs(transactions);
    return new NodeBlock(
        header.height(), header.hash(), header.parentHash(), header.time(), false, 0, body);
  }

  List<List<EvmLog>> logsByTransaction() {
    return body.getTokenLogs() != null
        ? Lists.transform(body.getTokenLogs(), EvmTokenLogs::getLogs)
        : Lists.transform(transactions(), transaction -> transaction.getReceipt().getLogs());
  }

  /** Hands out each transfer of these contracts with what it moves. */
  void forEachTransfer(Map<String, EvmContract> contracts, BiConsumer<EvmAsset, TokenMove> action) {
    for (List<EvmLog> logs : logsByTransaction()) {
      for (TokenMove move : TokenMoves.of(logs).moves()) {
        EvmContract contract = contracts.get(move.contract());
        EvmAsset asset =
            contract == null || EvmAsset.isLeftOut(move, contract)
                ? null
                : EvmAsset.movedBy(
                    move, body.getChainId(), contract.getWrapsCoin(), contract.getDecimals());
        if (asset != null) {
          action.accept(asset, move);
        }
      }
    }
  }

  long gasUsed() {
    return requireNonNullElse(body.getGasUsed(), 0L);
  }

  List<EvmTransaction> transactions() {
    return body.getTransactions();
  }

  /** Names this very block in a call, whatever the node's chain has at its height by then. */
  Map<String, String> byHash() {
    return Map.of("blockHash", hash);
  }

  SourceBlock toSourceBlock() {
    Frame frame = new Frame();
    frame.setParentHash(parentHash);
    frame.setTime(time.toString());
    frame.setEvm(body);
    return new SourceBlock(height, hash, frame);
  }

  private static EvmTransaction readTransaction(JsonParser json) throws IOException {
    expect(json, JsonToken.START_OBJECT);
    EvmTransaction transaction = new EvmTransaction();
    transaction.setExtra(new HashMap<>());
    for (String field; (field = nextField(json)) != null; ) {
      switch (field) {
        case "hash" -> transaction.setHash(word(json));
        case "type" -> transaction.setType((int) number(json));
        case "from" -> transaction.setFrom(address(json));
        case "to" -> transaction.setTo(address(json));
        case "nonce" -> transaction.setNonce(quantity(json));
        case "value" -> transaction.setValue(quantity(json));
        case "gas" -> transaction.setGas(quantity(json));
        case "gasPrice" -> transaction.setGasPrice(quantity(json));
        case "maxFeePerGas" -> transaction.setMaxFeePerGas(quantity(json));
        case "maxPriorityFeePerGas" -> transaction.setMaxPriorityFeePerGas(quantity(json));
        case "input" -> transaction.setInput(bytes(json));
        case "r" -> transaction.setR(bytes(json));
        case "s" -> transaction.setS(bytes(json));
        case "blockHash", "blockNumber", "blockTimestamp", "transactionIndex" ->
            json.skipChildren();
        default -> transaction.getExtra().put(field, text(json));
      }
    }
    if (transaction.getHash() == null) {
      throw new NodeException("the node sent a transaction without its hash");
    }
    return transaction;
  }

  private static EvmWithdrawal readWithdrawal(JsonParser json) throws IOException {
    expect(json, JsonToken.START_OBJECT);
    EvmWithdrawal withdrawal = new EvmWithdrawal();
    for (String field; (field = nextField(json)) != null; ) {
      switch (field) {
        case "index" -> withdrawal.setIndex(number(json));
        case "validatorIndex" -> withdrawal.setValidatorIndex(number(json));
        case "address" -> withdrawal.setAddress(address(json));
        case "amount" -> withdrawal.setAmount(quantity(json));
        default -> json.skipChildren();
      }
    }
    if (withdrawal.getAddress() == null || withdrawal.getAmount() == null) {
      throw new NodeException("the node sent a withdrawal without its address or amount");
    }
    return withdrawal;
  }
}
