package io.chaintally.api.export;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/**
 * Holders in a temporary file: all are added, then all are taken. So the totals are known before
 * the first byte is sent, and ClickHouse waits for neither the client nor the node.
 */
final class Spool implements Closeable {
  record Holding(String address, BigInteger balance) {}

  private static final int BUFFER = 1 << 16;

  private final FileChannel file;
  private final DataOutputStream out;
  private final DataInputStream in;
  private long count;
  private BigInteger sum = BigInteger.ZERO;
  private long taken;

  Spool() throws IOException {
    // On Unix the name goes at once, so not even a crash leaves the file behind.
    file =
        FileChannel.open(
            Files.createTempFile("chaintally-export", null), READ, WRITE, DELETE_ON_CLOSE);
    out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER));
    in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file), BUFFER));
  }

  void add(Holding holding) throws IOException {
    byte[] balance = holding.balance().toByteArray();
    out.writeUTF(holding.address());
    out.writeByte(balance.length);
    out.write(balance);
    count++;
    sum = sum.add(holding.balance());
  }

  long count() {
    return count;
  }

  BigInteger sum() {
    return sum;
  }

  /** Ends the adding. */
  void rewind() throws IOException {
    out.flush();
    file.position(0);
  }

  /** The next holders, in the order of their adding. Empty at the end. */
  List<Holding> take(int most) throws IOException {
    List<Holding> holdings = new ArrayList<>();
    for (; holdings.size() < most && taken < count; taken++) {
      String address = in.readUTF();
      byte[] balance = new byte[in.readUnsignedByte()];
      in.readFully(balance);
      holdings.add(new Holding(address, new BigInteger(balance)));
    }
    return holdings;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
