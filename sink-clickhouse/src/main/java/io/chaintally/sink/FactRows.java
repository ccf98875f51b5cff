package io.chaintally.sink;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.chaintally.avro.BalanceChange;
import io.chaintally.avro.Block;
import io.chaintally.avro.Contents;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.FrameKind;
import io.chaintally.avro.InternalCall;
import io.chaintally.avro.LockedBalance;
import io.chaintally.avro.Log;
import io.chaintally.avro.MemoryEntry;
import io.chaintally.avro.TokenTotals;
import io.chaintally.avro.Transaction;
import io.chaintally.avro.Transfer;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;

/**
 * A batch's rows for the tables of history. A revert adds one row, which hides all of its block's.
 */
final class FactRows {
  private static final int UINT256_DIGITS = 78;
  private static final InternalCall NO_CALL = new InternalCall(0, "", 0L, 0L);
  private static final String OF_BLOCK = "height, sequence, time, ";

  private final Rows reverts = new Rows("_reverts", "sequence, reverted_by");
  private final Rows blocks =
      new Rows(
          "_blocks",
          OF_BLOCK
              + "hash, parent_hash, transactions, producer, gas_used, gas_limit, base_fee,"
              + " malformed_logs, chain_height, addresses");
  private final Rows transactions =
      new Rows(
          "_transactions",
          OF_BLOCK
              + "position, hash, type, from_address, to_address, created_contract, success, nonce,"
              + " value, gas_limit, gas_used, gas_price, input, fee, issued_by, inputs, outputs");
  private final Rows logs =
      new Rows("_logs", OF_BLOCK + "position, tx_hash, log_index, address, topics, data");
  private final Rows transfers =
      new Rows(
          "_transfers",
          OF_BLOCK
              + "position, tx_hash, log_index, token, from_address, to_address, amount, item_id,"
              + " input_index, output_index, spent_hash, call_number, call_type, call_gas, call_gas_used");
  private final Rows changes =
      new Rows(
          "_changes",
          OF_BLOCK
              + "token, address, delta_sign, delta_size, balance, correction, replaces, last_known");
  private final Rows tokenHistory =
      new Rows(
          "_token_history",
          "height, sequence, token, "
              + StateRows.TOTALS_COLUMNS
              + ", excess_supply, day, day_transfers, day_volume, day_holders");
  private final Rows descriptions =
      new Rows("_descriptions", "sequence, " + StateRows.DESCRIPTION_COLUMNS);
  private final Rows memory = new Rows("_memory", "sequence, key, value");
  private final Rows locked = new Rows("_locked", OF_BLOCK + "token, address, previous, locked");
  private final Rows voids = new Rows("_voids", "height, sequence, hash, reversal");
  private final LookupRows lookups = new LookupRows();
  private final ItemRows items = new ItemRows();

  private record Stamp(long height, long sequence, long seconds) {
    static Stamp of(FrameHeader header, String time) {
      return new Stamp(
          header.getHeight(), header.getSequence(), Instant.parse(time).getEpochSecond());
    }

    Rows on(Rows rows) {
      return rows.int64(height).int64(sequence).int64(seconds);
    }
  }

  void add(WholeFrame frame) {
    FrameHeader header = frame.header();
    Contents contents = frame.contents();
    Block block = contents.getBlock();
    if (header.getKind() == FrameKind.REVERT) {
      reverts.int64(requireNonNull(block).getSequence()).int64(header.getSequence());
      contents
          .getRevertedAudits()
          .forEach(audit -> reverts.int64(audit).int64(header.getSequence()));
    } else if (block != null) {
      Stamp stamp = Stamp.of(header, block.getTime());
      add(stamp, block);
      blocks.int64(contents.getAddresses());
      addTransactions(stamp, contents.getTransactions());
      frame.transfers().forEach(transfer -> add(stamp, transfer));
      items.add(stamp.sequence(), frame.transfers());
      frame.locked().forEach(amount -> add(stamp, amount));

      addBalances(frame);
    } else {
      addBalances(frame);
    }
  }

  List<Rows> tables() {
    return List.of(
        reverts,
        blocks,
        transactions,
        logs,
        transfers,
        changes,
        tokenHistory,
        descriptions,
        memory,
        locked,
        voids,
        lookups.rows(),
        items.rows());
  }

  private void addBalances(WholeFrame frame) {
    lookups.add(frame);
    for (MemoryEntry entry : frame.contents().getMemory()) {
      memory
          .int64(frame.header().getSequence())
          .string(entry.getKey())
          .nullableBytes(entry.getValue());
    }
    if (!frame.changes().isEmpty()) {
      Stamp stamp = Stamp.of(frame.header(), frame.changes().get(0).getTime());
      frame.changes().forEach(change -> add(stamp, change));
    }
    if (!frame.totals().isEmpty()) {
      int day = StateRows.epochDay(frame.totals().get(0).getDay());
      frame.totals().forEach(totals -> add(day, totals));
    }
  }

  private void add(int day, TokenTotals totals) {
    tokenHistory
        .int64(totals.getHeight())
        .int64(totals.getSequence())
        .string(totals.getToken().getId());
    StateRows.writeTotals(tokenHistory, totals);
    String supply = totals.getKnownSupply();
    tokenHistory.string(supply.length() < UINT256_DIGITS ? "" : supply);
    StateRows.writeDay(tokenHistory, day, totals);
    if (totals.getDescribed()) {
      StateRows.writeDescription(descriptions.int64(totals.getSequence()), totals);
    }
  }

  private void add(Stamp stamp, Block block) {
    stamp.on(blocks).string(block.getHash()).nullableString(block.getParentHash());
    blocks.nullableInt32(block.getTransactions()).nullableString(block.getProducer());
    blocks.amount(block.getGasUsed()).amount(block.getGasLimit()).amount(block.getBaseFee());
    blocks.int32(block.getMalformedLogs()).nullableInt64(block.getChainHeight());
  }

  private void addTransactions(Stamp stamp, List<Transaction> all) {
    int position = 0;
    int logPosition = 0;
    for (Transaction tx : all) {
      stamp.on(transactions).int32(position++).string(tx.getHash()).nullableString(tx.getType());
      transactions.nullableString(tx.getFrom()).nullableString(tx.getTo());
      transactions.nullableString(tx.getCreatedContract()).nullableBool(tx.getSuccess());
      transactions.nullableUint256(tx.getNonce()).nullableUint256(tx.getValue());
      transactions.nullableUint256(tx.getGasLimit()).nullableInt64(tx.getGasUsed());
      transactions.nullableUint256(tx.getGasPrice()).bytes(tx.getInput());
      transactions.nullableUint256(tx.getFee()).nullableString(tx.getIssuedBy());
      transactions.nullableInt32(tx.getInputs()).nullableInt32(tx.getOutputs());
      if (tx.getVoidedFrom() != null) {
        addVoid(stamp, tx.getHash(), tx.getVoidedFrom());
      }
      for (Log log : tx.getLogs()) {
        stamp.on(logs).int32(logPosition++).string(tx.getHash()).nullableInt64(log.getLogIndex());
        logs.string(log.getAddress()).bytes(log.getTopics()).bytes(log.getData());
      }
    }
  }

  private void addVoid(Stamp stamp, String hash, long countedFrom) {
    voids.int64(stamp.height()).int64(stamp.sequence()).string(hash).bool(true);
    if (countedFrom < stamp.height()) {
      voids.int64(countedFrom).int64(stamp.sequence()).string(hash).bool(false);
    }
  }

  private void add(Stamp stamp, LockedBalance amount) {
    stamp.on(locked).string(amount.getToken()).string(amount.getAddress());
    locked
        .uint256(new BigInteger(amount.getPrevious()))
        .uint256(new BigInteger(amount.getLocked()));
  }

  private void add(Stamp stamp, Transfer transfer) {
    stamp.on(transfers).int32(transfer.getPosition()).string(transfer.getTxHash());
    transfers.nullableInt64(transfer.getLogIndex()).string(transfer.getToken());
    transfers.string(nullToEmpty(transfer.getFrom())).string(nullToEmpty(transfer.getTo()));
    transfers.uint256(new BigInteger(transfer.getAmount())).amount(transfer.getItemId());
    transfers.nullableInt32(transfer.getInputIndex()).nullableInt32(transfer.getOutputIndex());
    transfers.string(nullToEmpty(transfer.getSpentTxHash()));
    InternalCall call = requireNonNullElse(transfer.getCall(), NO_CALL);
    transfers
        .int32(call.getNumber())
        .string(call.getType())
        .int64(call.getGas())
        .int64(call.getGasUsed());
  }

  private void add(Stamp stamp, BalanceChange change) {
    stamp.on(changes).string(change.getToken()).string(change.getAddress());
    String delta = change.getDelta();
    if (delta != null && delta.startsWith("-")) {
      changes.int8(-1).amount(delta.substring(1));
    } else {
      changes.int8(delta == null ? 0 : 1).amount(delta);
    }
    changes.amount(change.getBalance()).bool(change.getCorrection());
    String previous = change.getPrevious();
    Long since = change.getPreviousSequence();
    changes.int64(since == null || previous == null || previous.equals("0") ? 0 : since);
    changes.uint256(
        previous == null || change.getBalance() != null
            ? BigInteger.ZERO
            : new BigInteger(previous));
  }
}
