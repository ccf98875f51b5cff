package io.chaintally.simnode.algorand;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Written rounds, kept in a temporary file so that a long chain takes little memory. */
final class RoundFile implements AutoCloseable {
  private final RandomAccessFile file;

  /** Where each block and each delta starts, and where the last one ends. */
  private long[] offsets = new long[1024];

  private int parts;

  RoundFile() {
    try {
      Path path = Files.createTempFile("simnode-", ".rounds");
      // Not a channel, which an interrupt of one reader would close for all.
      file = new RandomAccessFile(path.toFile(), "rw");
      if (!path.toFile().delete()) {
        path.toFile().deleteOnExit();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  synchronized void append(byte[] block, byte[] delta) {
    try {
      file.seek(offsets[parts]);
      file.write(Bytes.concat(block, delta));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    offsets = Longs.ensureCapacity(offsets, parts + 3, parts);
    offsets[parts + 1] = offsets[parts] + block.length;
    offsets[parts + 2] = offsets[parts + 1] + delta.length;
    parts += 2;
  }

  synchronized long latest() {
    return parts / 2 - 1L;
  }

  byte[] block(long round) {
    return read(Math.toIntExact(2 * round));
  }

  byte[] delta(long round) {
    return read(Math.toIntExact(2 * round + 1));
  }

  @Override
  public synchronized void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private synchronized byte[] read(int part) {
    byte[] bytes = new byte[(int) (offsets[part + 1] - offsets[part])];
    try {
      file.seek(offsets[part]);
      file.readFully(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes;
  }
}
