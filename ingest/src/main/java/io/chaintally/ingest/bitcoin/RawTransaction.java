package io.chaintally.ingest.bitcoin;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.bitcoinj.base.Sha256Hash;
import org.bitcoinj.base.VarInt;
import org.bitcoinj.core.ProtocolException;
import org.bitcoinj.core.Transaction;
import org.bitcoinj.core.TransactionInput;
import org.bitcoinj.core.TransactionOutput;
import org.bitcoinj.core.TransactionWitness;

/** A transaction as it travels between nodes. Its id is computed from its bytes. */
public record RawTransaction(
    Sha256Hash id, List<TransactionInput> inputs, List<TransactionOutput> outputs) {
  private static final int HAS_WITNESSES = 1;

  /** Litecoin's transaction that moves coins into and out of MWEB. */
  private static final int IS_HOG_EX = 8;

  /**
   * Reads the parts with bitcoinj, whose reader of the whole refuses Litecoin's flag and writes the
   * transaction again to find its id.
   */
  public static RawTransaction read(ByteBuffer bytes) {
    Transaction parent = new Transaction();
    MessageDigest digest = Sha256Hash.newDigest();
    digest.update(take(bytes, Integer.BYTES));
    int flags = bytes.get(bytes.position()) == 0 ? take(bytes, 2).get(1) : 0;
    if ((flags & ~(HAS_WITNESSES | IS_HOG_EX)) != 0) {
      throw new ProtocolException("a transaction has unknown flags");
    }
    int start = bytes.position();
    List<TransactionInput> inputs = list(bytes, () -> TransactionInput.read(bytes, parent));
    List<TransactionOutput> outputs = list(bytes, () -> TransactionOutput.read(bytes, parent));
    digest.update(bytes.slice(start, bytes.position() - start));
    for (int i = 0; (flags & HAS_WITNESSES) != 0 && i < inputs.size(); i++) {
      TransactionWitness.read(bytes);
    }
    if ((flags & IS_HOG_EX) != 0 && bytes.get() != 0) {
      throw new ProtocolException("a transaction has MWEB data, which no block's has");
    }
    digest.update(take(bytes, Integer.BYTES));
    return new RawTransaction(
        Sha256Hash.wrapReversed(digest.digest(digest.digest())), inputs, outputs);
  }

  /** A count, and that many items. */
  static <T> List<T> list(ByteBuffer bytes, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    for (long left = VarInt.read(bytes).longValue(); left > 0; left--) {
      items.add(item.get());
    }
    return items;
  }

  @CanIgnoreReturnValue
  static ByteBuffer take(ByteBuffer bytes, int length) {
    ByteBuffer taken = bytes.slice(bytes.position(), length);
    bytes.position(bytes.position() + length);
    return taken;
  }
}
