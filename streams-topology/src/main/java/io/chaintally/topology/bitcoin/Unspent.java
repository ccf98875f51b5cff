package io.chaintally.topology.bitcoin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.chaintally.avro.BitcoinOutput;
import io.chaintally.topology.BlockDecoder;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The outputs that can still be spent, while one block makes and spends some. */
final class Unspent {
  /** As many as an address's hash has, which the store also packs. */
  private static final int ID_DIGITS = 40;

  private final BlockDecoder.Memory memory;

  /** Those that the block spends again never reach the store. */
  private final Map<String, BitcoinOutput> made = new LinkedHashMap<>();

  Unspent(BlockDecoder.Memory memory) {
    this.memory = memory;
  }

  /** Makes way for an output with the same name, and returns whether there was one. */
  boolean displace(String transaction, int index) {
    return memory.withdraw(key(transaction, index)) != null;
  }

  void add(String transaction, int index, BitcoinOutput output) {
    made.put(key(transaction, index), output);
  }

  /** Null if it was made before the first indexed block. */
  @Nullable BitcoinOutput spend(String transaction, int index) {
    String key = key(transaction, index);
    BitcoinOutput recent = made.remove(key);
    byte[] stored = recent == null ? memory.withdraw(key) : null;
    if (stored == null) {
      return recent;
    }

    int owner = 1 + stored[0];
    return new BitcoinOutput(
        new String(stored, owner, stored.length - owner, ISO_8859_1),
        ByteBuffer.wrap(stored, 1, stored[0]));
  }

  void save() {
    made.forEach(
        (key, output) -> {
          byte[] owner = requireNonNull(output.getOwner()).getBytes(ISO_8859_1);
          ByteBuffer amount = output.getAmount().duplicate();
          ByteBuffer value = ByteBuffer.allocate(1 + amount.remaining() + owner.length);
          memory.deposit(key, value.put((byte) amount.remaining()).put(amount).put(owner).array());
        });
  }

  private static String key(String transaction, int index) {
    return "0x"
        + transaction.substring(0, ID_DIGITS)
        + Integer.toString(index, Character.MAX_RADIX);
  }
}
