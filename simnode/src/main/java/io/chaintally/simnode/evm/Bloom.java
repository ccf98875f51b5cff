package io.chaintally.simnode.evm;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.primitives.Longs;
import java.util.List;
import org.web3j.crypto.Hash;

/** The 2048-bit filter over the addresses and topics of some logs. */
final class Bloom {
  private static final int BYTES = 256;

  private record Entry(String hex, boolean isTopic) {}

  /** The first bytes of each entry's hash, since the same ones come again and again. */
  private static final LoadingCache<Entry, Long> HASHES =
      Caffeine.newBuilder()
          .maximumSize(300_000)
          .executor(Runnable::run)
          .build(
              entry ->
                  Longs.fromByteArray(
                      Hash.sha3(
                          Hex.bytes(entry.isTopic() ? Hex.words(entry.hex()) : entry.hex()))));

  private Bloom() {}

  static String of(List<Log> logs) {
    byte[] bloom = new byte[BYTES];
    for (Log log : logs) {
      add(bloom, new Entry(log.address(), false));
      log.shortTopics().forEach(topic -> add(bloom, new Entry(topic, true)));
    }
    return Hex.of(bloom);
  }

  private static void add(byte[] bloom, Entry entry) {
    long hash = HASHES.get(entry);
    for (int pair = 1; pair <= 3; pair++) {
      int bit = (int) (hash >>> (Long.SIZE - pair * Short.SIZE)) & 0x7ff;
      bloom[BYTES - 1 - bit / 8] |= (byte) (1 << (bit % 8));
    }
  }
}
