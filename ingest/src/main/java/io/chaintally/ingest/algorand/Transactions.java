package io.chaintally.ingest.algorand;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Longs;
import io.chaintally.avro.AlgorandTransaction;
import io.chaintally.chains.algorand.Digests;
import io.chaintally.ingest.NodeException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a block's transactions, inner ones included, and works out their ids. */
final class Transactions {
  private static final byte[] ID_PREFIX = "TX".getBytes(US_ASCII);

  private final BlockHeader header;
  private final List<AlgorandTransaction> all = new ArrayList<>();

  private Transactions(BlockHeader header) {
    this.header = header;
  }

  /** Throws {@link NodeException} unless they have the ids that the delta gives. */
  static List<AlgorandTransaction> read(
      BlockHeader header, List<Packed> payset, Map<Long, ByteBuffer> expectedIds) {
    Transactions transactions = new Transactions(header);
    if (payset.size() != expectedIds.size()) {
      throw transactions.mismatch();
    }
    long position = 0;
    for (Packed packed : payset) {
      Fields signed = packed.fields();
      Fields body = signed.get("txn").fields();
      transactions.add(
          signed, body, transactions.checkedId(signed, body, expectedIds.get(position++)), null);
    }
    return transactions.all;
  }

  /** A block leaves the genesis id and hash out of its transactions, but their ids cover both. */
  private byte[] checkedId(Fields signed, Fields body, @Nullable ByteBuffer expected) {
    Fields named = signed.get("hgi").isTrue() ? body.with("gen", header.fields().get("gen")) : body;
    // Before consensus v16 the genesis hash was optional.
    for (Fields candidate : List.of(named.with("gh", header.fields().get("gh")), named)) {
      byte[] id = Digests.of(ID_PREFIX, candidate.canonical());
      if (ByteBuffer.wrap(id).equals(expected)) {
        return id;
      }
    }
    throw mismatch();
  }

  private void add(Fields signed, Fields body, byte[] id, @Nullable Integer parent) {
    int position = all.size();
    AlgorandTransaction transaction = describe(signed, body);
    transaction.setId(ByteBuffer.wrap(id));
    transaction.setParent(parent);
    all.add(transaction);
    long index = 0;
    for (Packed packed : signed.get("dt").fields().get("itx").items()) {
      Fields inner = packed.fields();
      Packed innerBody = inner.get("txn");
      byte[] innerId = Digests.of(ID_PREFIX, id, Longs.toByteArray(index++), innerBody.encoded());
      add(inner, innerBody.fields(), innerId, position);
    }
  }

  private static AlgorandTransaction describe(Fields signed, Fields body) {
    AlgorandTransaction transaction = new AlgorandTransaction();
    transaction.setType(body.get("type").text());
    transaction.setSender(body.get("snd").address());
    transaction.setFee(body.get("fee").quantity());
    transaction.setNote(body.get("note").buffer());
    switch (transaction.getType()) {
      case "pay" -> {
        transaction.setReceiver(body.get("rcv").address());
        transaction.setAmount(body.get("amt").quantity());
        transaction.setCloseTo(ifPresent(body.get("close"), Packed::address));
        transaction.setCloseAmount(ifPresent(signed.get("ca"), Packed::quantity));
      }
      case "axfer" -> {
        transaction.setAsset(body.get("xaid").quantity());
        transaction.setClawbackFrom(ifPresent(body.get("asnd"), Packed::address));
        transaction.setReceiver(body.get("arcv").address());
        transaction.setAmount(body.get("aamt").quantity());
        transaction.setCloseTo(ifPresent(body.get("aclose"), Packed::address));
        transaction.setCloseAmount(ifPresent(signed.get("aca"), Packed::quantity));
      }
      default -> transaction.setAmount(Quantities.bytes(0));
    }
    return transaction;
  }

  private static @Nullable ByteBuffer ifPresent(Packed value, Function<Packed, ByteBuffer> reader) {
    return value.isNil() ? null : reader.apply(value);
  }

  private NodeException mismatch() {
    return new NodeException(
        "the transactions of block %d are not those of its delta".formatted(header.round()));
  }
}
