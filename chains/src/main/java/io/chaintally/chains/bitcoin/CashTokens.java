package io.chaintally.chains.bitcoin;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.bitcoinj.base.VarInt;

/** On Bitcoin Cash, an output's tokens stand in front of its script. */
final class CashTokens {
  private static final byte PREFIX = (byte) 0xef;
  private static final int CATEGORY_BYTES = 32;
  private static final int HAS_AMOUNT = 0x10;
  private static final int HAS_NFT = 0x20;
  private static final int HAS_COMMITMENT = 0x40;

  private CashTokens() {}

  /** Tokens that are malformed are part of the script, as they are for a node. */
  static byte[] scriptIn(byte[] field) {
    if (field.length < CATEGORY_BYTES + 2 || field[0] != PREFIX) {
      return field;
    }
    ByteBuffer rest = ByteBuffer.wrap(field).position(1 + CATEGORY_BYTES);
    int bits = rest.get();
    boolean isValid = (bits & HAS_NFT) != 0 ? bits > 0 && (bits & 0x0f) <= 2 : bits == HAS_AMOUNT;
    try {
      if (isValid && (bits & HAS_COMMITMENT) != 0) {
        long length = positive(rest);
        isValid = length > 0 && length <= rest.remaining();
        rest.position(rest.position() + (isValid ? (int) length : 0));
      }
      isValid &= (bits & HAS_AMOUNT) == 0 || positive(rest) > 0;
    } catch (BufferUnderflowException cutOff) {
      return field;
    }
    return isValid ? Arrays.copyOfRange(field, rest.position(), field.length) : field;
  }

  /** Zero unless it is written in the fewest bytes. */
  private static long positive(ByteBuffer rest) {
    VarInt number = VarInt.read(rest);
    return number.getOriginalSizeInBytes() == number.getSizeInBytes() ? number.longValue() : 0;
  }
}
