package io.chaintally.ingest.bitcoin;

import com.google.common.collect.Lists;
import io.chaintally.ingest.NodeException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.bitcoinj.base.Sha256Hash;
import org.bitcoinj.core.Block;
import org.jspecify.annotations.Nullable;

/** A block whose transactions are those that its hash stands for. */
record RawBlock(String hash, String parent, Instant time, List<RawTransaction> transactions) {
  private static final int MERGED_MINING = 0x100;

  /** Throws {@link NodeException} unless its transactions give its merkle root. */
  static RawBlock parse(byte[] bytes) {
    if (bytes.length <= Block.HEADER_SIZE) {
      throw new NodeException("the node's block is cut off");
    }
    Block header = Block.read(ByteBuffer.wrap(bytes, 0, Block.HEADER_SIZE));
    List<RawTransaction> transactions = transactions(bytes, header, false);
    // On other chains that bit of the version means nothing, so the merkle root decides.
    if (transactions == null && (header.getVersion() & MERGED_MINING) != 0) {
      transactions = transactions(bytes, header, true);
    }
    if (transactions == null) {
      throw new NodeException(
          "the node's block does not match its merkle root. It is damaged, or not in Bitcoin's format");
    }
    return new RawBlock(
        header.getHashAsString(),
        header.getPrevBlockHash().toString(),
        header.time(),
        transactions);
  }

  /** Null unless they fit the header. What follows them, such as Litecoin's MWEB block, is left. */
  private static @Nullable List<RawTransaction> transactions(
      byte[] block, Block header, boolean mergedMining) {
    ByteBuffer bytes = ByteBuffer.wrap(block).position(Block.HEADER_SIZE);
    List<RawTransaction> transactions;
    try {
      if (mergedMining) {
        skipProofOfWork(bytes);
      }
      transactions = RawTransaction.list(bytes, () -> RawTransaction.read(bytes));
    } catch (RuntimeException malformed) {
      // bitcoinj has no one exception for bytes that it cannot read.
      return null;
    }
    List<Sha256Hash> ids = Lists.transform(transactions, RawTransaction::id);
    // A block that repeats its last transactions can have the same root.
    boolean fits =
        !ids.isEmpty()
            && Set.copyOf(ids).size() == ids.size()
            && merkleRoot(ids).equals(header.getMerkleRoot());
    return fits ? transactions : null;
  }

  /**
   * AuxPoW: another chain's coinbase and block hash, two merkle branches, and that block's header.
   */
  private static void skipProofOfWork(ByteBuffer bytes) {
    RawTransaction.read(bytes);
    Sha256Hash.read(bytes);
    for (int branch = 0; branch < 2; branch++) {
      RawTransaction.list(bytes, () -> Sha256Hash.read(bytes));
      RawTransaction.take(bytes, Integer.BYTES);
    }
    RawTransaction.take(bytes, Block.HEADER_SIZE);
  }

  private static Sha256Hash merkleRoot(List<Sha256Hash> ids) {
    MessageDigest digest = Sha256Hash.newDigest();
    List<byte[]> level = ids.stream().map(Sha256Hash::getReversedBytes).toList();
    while (level.size() > 1) {
      List<byte[]> above = new ArrayList<>();
      for (int i = 0; i < level.size(); i += 2) {
        digest.update(level.get(i));
        above.add(digest.digest(digest.digest(level.get(Math.min(i + 1, level.size() - 1)))));
      }
      level = above;
    }
    return Sha256Hash.wrapReversed(level.get(0));
  }
}
