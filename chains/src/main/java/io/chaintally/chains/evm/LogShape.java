package io.chaintally.chains.evm;

import io.chaintally.avro.EvmLog;
import java.nio.ByteBuffer;
import java.util.List;

/** What a log claims to be. Judged per log, because some contracts emit several shapes. */
public enum LogShape {
  ERC20,
  ERC721,
  /** An early Transfer with nothing indexed. Its last word may be an amount or an item. */
  UNINDEXED,
  ERC1155_SINGLE,
  ERC1155_BATCH,
  DEPOSIT,
  WITHDRAWAL,
  /** It names a transfer event and lacks that event's shape. */
  MALFORMED,
  OTHER;

  static final int WORD = 32;

  private static final ByteBuffer TRANSFER =
      Hex.parse("0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef");
  private static final ByteBuffer TRANSFER_SINGLE =
      Hex.parse("0xc3d58168c5ae7397731d063d5bbf3d657854427343f4c083240f7aacaa2d0f62");
  private static final ByteBuffer TRANSFER_BATCH =
      Hex.parse("0x4a39dc06d4c0dbc64b70af90fd698a233a518aa5d07e595d983b8c0526c8f7fb");
  private static final ByteBuffer DEPOSIT_EVENT =
      Hex.parse("0xe1fffcc4923d04b559f4d29a8bfc6cda04eb5b0d3c460751c2402c5c5cc9109c");
  private static final ByteBuffer WITHDRAWAL_EVENT =
      Hex.parse("0x7fcf532c15f0a6db0bd6d0e038bea71d30d808c7d98cb3bf7268a95bf5081b65");

  /** The first topics of all logs that can move tokens. */
  public static final List<ByteBuffer> EVENTS =
      List.of(TRANSFER, TRANSFER_SINGLE, TRANSFER_BATCH, DEPOSIT_EVENT, WITHDRAWAL_EVENT);

  /** Under EIP-7708 this address logs the native coin's moves, which the state diffs cover. */
  private static final ByteBuffer SYSTEM_ADDRESS =
      Hex.parse("0xfffffffffffffffffffffffffffffffffffffffe");

  public static LogShape of(EvmLog log) {
    int topics = log.getTopics().remaining() / WORD;
    if (topics == 0 || log.getAddress().equals(SYSTEM_ADDRESS)) {
      return OTHER;
    }
    ByteBuffer event = log.getTopics().slice(0, WORD);
    int data = log.getData().remaining();
    if (event.equals(TRANSFER)) {
      return ofTransfer(topics, data);
    }
    if (event.equals(TRANSFER_SINGLE)) {
      return topics == 4 && data == 2 * WORD ? ERC1155_SINGLE : MALFORMED;
    }
    if (event.equals(TRANSFER_BATCH)) {
      return topics == 4 && data >= 2 * WORD ? ERC1155_BATCH : MALFORMED;
    }
    if (topics != 2 || data != WORD) {
      return OTHER;
    }
    if (event.equals(DEPOSIT_EVENT)) {
      return DEPOSIT;
    }
    return event.equals(WITHDRAWAL_EVENT) ? WITHDRAWAL : OTHER;
  }

  public boolean isWrap() {
    return this == DEPOSIT || this == WITHDRAWAL;
  }

  public boolean movesTokens() {
    return this != MALFORMED && this != OTHER;
  }

  private static LogShape ofTransfer(int topics, int data) {
    if (topics == 3 && data == WORD) {
      return ERC20;
    }
    if (topics == 4 && data == 0) {
      return ERC721;
    }
    return topics == 1 && data == 3 * WORD ? UNINDEXED : MALFORMED;
  }
}
