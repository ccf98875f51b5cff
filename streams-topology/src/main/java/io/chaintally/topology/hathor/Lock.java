package io.chaintally.topology.hathor;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.chaintally.schemas.Amounts;
import java.math.BigInteger;

/**
 * An output that cannot be spent at once.
 *
 * @param freeAt the best height from which it can be, or -1 if it is no reward
 * @param timelock the last second in which it cannot be, or -1
 * @param isSpent a node that loads its database can show the spend before the block that allowed it
 */
record Lock(
    String token, String address, BigInteger amount, long freeAt, long timelock, boolean isSpent) {

  static Lock decode(byte[] stored) {
    ByteArrayDataInput in = ByteStreams.newDataInput(stored);
    return new Lock(
        in.readUTF(),
        in.readUTF(),
        new BigInteger(in.readUTF()),
        in.readLong(),
        in.readLong(),
        in.readBoolean());
  }

  byte[] encode() {
    ByteArrayDataOutput out = ByteStreams.newDataOutput(96);
    out.writeUTF(token);
    out.writeUTF(address);
    out.writeUTF(requireNonNull(Amounts.toText(amount)));
    out.writeLong(freeAt);
    out.writeLong(timelock);
    out.writeBoolean(isSpent);
    return out.toByteArray();
  }

  boolean holds(Present present) {
    return !isSpent && (present.bestHeight() < freeAt || present.time() <= timelock);
  }

  Lock spent(boolean spent) {
    return new Lock(token, address, amount, freeAt, timelock, spent);
  }
}
