package io.chaintally.simnode.bitcoin;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import io.chaintally.simnode.Fault;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A block, whose proof of work is not done. The coinbase comes first. */
public record BitcoinBlock(
    long height,
    String hash,
    String parent,
    Instant time,
    String merkleRoot,
    List<Tx> transactions) {
  static final int VERSION = 0x20000000;
  static final int BITS = 0x207fffff;

  static BitcoinBlock of(long height, String parent, Instant time, List<Tx> transactions) {
    List<byte[]> level =
        transactions.stream().map(each -> new Wire().hash(each.id()).bytes()).toList();
    while (level.size() > 1) {
      level =
          Lists.partition(level, 2).stream()
              .map(pair -> Wire.doubleHash(Bytes.concat(pair.get(0), pair.get(pair.size() - 1))))
              .toList();
    }
    String root = Wire.shown(level.get(0));
    String hash = Wire.shown(Wire.doubleHash(header(parent, root, time).bytes()));
    return new BitcoinBlock(height, hash, parent, time, root, transactions);
  }

  /** With {@link Fault#SHORT_BLOCK}, it lacks its last transaction. */
  public byte[] raw(@Nullable Fault fault) {
    List<Tx> sent =
        transactions.subList(0, transactions.size() - (fault == Fault.SHORT_BLOCK ? 1 : 0));
    Wire wire = header(parent, merkleRoot, time).count(sent.size());
    sent.forEach(each -> wire.raw(each.raw()));
    return wire.bytes();
  }

  private static Wire header(String parent, String root, Instant time) {
    return new Wire()
        .number(VERSION, 4)
        .hash(parent)
        .hash(root)
        .number(time.getEpochSecond(), 4)
        .number(BITS, 4)
        .number(0, 4);
  }
}
