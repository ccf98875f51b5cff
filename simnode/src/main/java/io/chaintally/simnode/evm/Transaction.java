package io.chaintally.simnode.evm;

import io.chaintally.simnode.Dice;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A transaction and its outcome.
 *
 * @param fillerWords how many words follow {@code input}; they and the signature are made from
 *     {@code seed} on demand, to save memory
 * @param createdContract set only when the transaction itself is a creation
 */
record Transaction(
    String hash,
    long seed,
    String from,
    @Nullable String to,
    long nonce,
    BigInteger value,
    String input,
    int fillerWords,
    long gasUsed,
    long tip,
    boolean succeeded,
    @Nullable String createdContract,
    List<Log> logs,
    List<Transfer> transfers,
    List<AccountChange> accountChanges) {

  /** Whether it is of type 0, from before EIP-1559. */
  boolean legacy() {
    return seed % 7 == 0;
  }

  /** A random hash that hides its block's height, so that finding it needs no index. */
  static String newHash(Dice dice, long height) {
    String random = dice.hex(28);
    return random + HexFormat.of().toHexDigits(firstBytes(random) ^ (int) height);
  }

  static long heightOf(String hash) {
    return Integer.toUnsignedLong(firstBytes(hash) ^ HexFormat.fromHexDigits(hash, 58, 66));
  }

  private static int firstBytes(String hash) {
    return HexFormat.fromHexDigits(hash, 2, 10);
  }
}
