package io.chaintally.simnode.evm;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.web3j.crypto.Hash;

/** The 2048-bit filter over the addresses and topics of some logs. */
final class Bloom {
  private static final int BYTES = 256;

  private Bloom() {}

  static String of(List<Log> logs) {
    Set<String> entries = new HashSet<>();
    for (Log log : logs) {
      entries.add(log.address());
      entries.addAll(log.topics());
    }
    byte[] bloom = new byte[BYTES];
    for (String entry : entries) {
      byte[] hash = Hash.sha3(Hex.bytes(entry));
      for (int i = 0; i < 6; i += 2) {
        int bit = ((hash[i] & 0x07) << 8) | (hash[i + 1] & 0xff);
        bloom[BYTES - 1 - bit / 8] |= (byte) (1 << (bit % 8));
      }
    }
    return Hex.of(bloom);
  }
}
