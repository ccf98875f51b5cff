package io.chaintally.sink;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.io.BaseEncoding;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.avro.BalanceChange;
import io.chaintally.avro.Block;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.Log;
import io.chaintally.avro.Transaction;
import io.chaintally.avro.Transfer;
import io.chaintally.schemas.Lookup;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** A batch's entries for the look-up index. See {@link Lookup}. */
final class LookupRows {
  private static final int TOPIC_BYTES = 32;
  private static final int ADDRESS_BYTES = 20;
  private static final Pattern ITEM_ID = Pattern.compile("[0-9]+");

  private record Entry(Lookup kind, String subject, String detail) {}

  private static final class Tally {
    int count;
    int tag;
    int parties;
  }

  private final Rows rows =
      new Rows("_lookups", "key, rest, height, shift, detail, count, tag, parties");
  private final Map<Entry, Tally> entries = new HashMap<>();

  /** The transaction of the last input or output, and whose those were so far. */
  private String spending = "";

  private Set<String> owners = new HashSet<>();

  Rows rows() {
    return rows;
  }

  /** Takes any frame but a revert. */
  void add(WholeFrame frame) {
    Block block = frame.contents().getBlock();
    if (block != null) {
      count(Lookup.BLOCKS, "", "");
      count(Lookup.BLOCK_HASH, block.getHash(), "");
      Set<String> transferring = new HashSet<>();
      for (Transfer transfer : frame.transfers()) {
        add(transfer);
        transferring.add(transfer.getTxHash());
        if (transfer.getCall() != null) {
          addInternal(transfer);
        }
      }
      for (Transaction transaction : frame.contents().getTransactions()) {
        add(transaction);
        if (!transferring.contains(transaction.getHash())) {
          entry(Lookup.TRANSACTION_HASH, transaction.getHash(), "");
        }
      }
    }
    for (BalanceChange change : frame.changes()) {
      entry(Lookup.HOLDER, change.getAddress(), change.getToken());
    }
    for (Transaction transaction : frame.contents().getTransactions()) {
      transaction.getLogs().forEach(this::addNamed);
    }
    write(frame.header());
  }

  private void addInternal(Transfer transfer) {
    for (String subject :
        ImmutableSet.of("", requireNonNull(transfer.getFrom()), requireNonNull(transfer.getTo()))) {
      count(Lookup.INTERNAL, subject, transfer.getToken());
    }
  }

  private void add(Transaction transaction) {
    count(Lookup.TRANSACTIONS, "", "");
    String from = transaction.getFrom();
    String to = transaction.getTo();
    String created = transaction.getCreatedContract();
    if (from != null) {
      count(Lookup.PARTY, from, "").tag = Lookup.SENT;
    }
    if (to != null && !to.equals(from)) {
      count(Lookup.PARTY, to, "");
    }
    if (created != null) {
      count(Lookup.CREATED_CONTRACT, created, "");
      if (!created.equals(from) && !created.equals(to)) {
        count(Lookup.PARTY, created, "");
      }
    }
    for (Log log : transaction.getLogs()) {
      String event = firstTopic(log.getTopics());
      count(Lookup.LOGS, "", "");
      count(Lookup.EVENT, event, "");
      count(Lookup.EMITTER, log.getAddress(), Lookup.eventDetail(event));
    }
  }

  /** Comes last, so that only new entries get the tag. */
  private void addNamed(Log log) {
    ByteBuffer topics = log.getTopics();
    for (int at = topics.position() + TOPIC_BYTES; at < topics.limit(); at += TOPIC_BYTES) {
      if (topics.getLong(at) == 0 && topics.getInt(at + Long.BYTES) == 0) {
        String address = hex(topics, at + TOPIC_BYTES - ADDRESS_BYTES, ADDRESS_BYTES);
        Tally named = new Tally();
        named.tag = Lookup.NAMED;
        entries.putIfAbsent(new Entry(Lookup.HOLDER, address, log.getAddress()), named);
      }
    }
  }

  private void add(Transfer transfer) {
    String token = transfer.getToken();
    int colon = token.indexOf(':');
    int kind = Lookup.TokenKind.FUNGIBLE.tag();
    if (transfer.getItemId() != null) {
      kind = Lookup.TokenKind.ERC721.tag();
      count(Lookup.ITEM, Lookup.item(token, transfer.getItemId()), token).tag = kind;
    } else if (colon >= 0 && ITEM_ID.matcher(token).region(colon + 1, token.length()).matches()) {
      kind = Lookup.TokenKind.ERC1155.tag();
    }
    count(Lookup.TRANSACTION_HASH, transfer.getTxHash(), token).tag = kind;
    count(Lookup.TOKEN, token, token).tag = kind;
    if (colon >= 0) {
      count(Lookup.TOKEN, token.substring(0, colon), token).tag = kind;
    }
    String from = transfer.getFrom();
    String to = transfer.getTo();
    if (from != null) {
      addHolder(from, transfer, kind);
    }
    if (to != null && !to.equals(from)) {
      addHolder(to, transfer, kind);
    }
  }

  /** A transaction's inputs and outputs follow each other, and it counts once for each owner. */
  private void addHolder(String address, Transfer transfer, int kind) {
    Tally holder = count(Lookup.HOLDER, address, transfer.getToken());
    holder.tag = kind;
    if (transfer.getOutputIndex() == null) {
      return;
    }
    if (!transfer.getTxHash().equals(spending)) {
      spending = transfer.getTxHash();
      owners = new HashSet<>();
    }
    holder.parties += owners.add(address) ? 1 : 0;
  }

  @CanIgnoreReturnValue
  private Tally count(Lookup kind, String subject, String detail) {
    Tally tally = entry(kind, subject, detail);
    tally.count++;
    return tally;
  }

  @CanIgnoreReturnValue
  private Tally entry(Lookup kind, String subject, String detail) {
    return entries.computeIfAbsent(new Entry(kind, subject, detail), absent -> new Tally());
  }

  private void write(FrameHeader header) {
    long height = header.getHeight();
    long shift = header.getSequence() - height;
    entries.forEach(
        (entry, tally) -> {
          Lookup.Key key = entry.kind().key(entry.subject());
          rows.int64(key.prefix()).int32(key.rest()).int64(height).int64(shift);
          rows.string(entry.detail()).int32(tally.count).int8(tally.tag).int32(tally.parties);
        });
    entries.clear();
    spending = "";
  }

  private static String firstTopic(ByteBuffer topics) {
    return hex(topics, topics.position(), Math.min(topics.remaining(), TOPIC_BYTES));
  }

  private static String hex(ByteBuffer bytes, int from, int length) {
    byte[] part = new byte[length];
    bytes.get(from, part);
    return "0x" + BaseEncoding.base16().lowerCase().encode(part);
  }
}
