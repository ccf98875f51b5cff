package io.chaintally.simnode.evm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/**
 * Every value that a slot ever had. The slots are spread over files by a 64-bit hash, and each file
 * is in the order of heights, so that a read scans one small file.
 */
record StateFiles(Path folder) {
  private static final int FILES = 4096;

  /** Adds values in the order of their heights. */
  static final class Writer implements AutoCloseable {
    private static final int BUFFER_BYTES = 16 << 10;
    private static final int LARGEST_ENTRY = 64;

    private final StateFiles files;
    private final List<ByteBuffer> buffers =
        Stream.generate(() -> ByteBuffer.allocate(BUFFER_BYTES)).limit(FILES).toList();

    Writer(Path folder) throws IOException {
      files = new StateFiles(Files.createDirectories(folder));
    }

    void add(Slot slot, int height, BigInteger value) throws IOException {
      long hash = hash(slot);
      int file = Math.floorMod(hash, FILES);
      byte[] bytes = value.toByteArray();
      if (buffers
              .get(file)
              .putLong(hash)
              .putInt(height)
              .put((byte) bytes.length)
              .put(bytes)
              .remaining()
          < LARGEST_ENTRY) {
        flush(file);
      }
    }

    @Override
    public void close() throws IOException {
      for (int file = 0; file < FILES; file++) {
        flush(file);
      }
    }

    private void flush(int file) throws IOException {
      ByteBuffer buffer = buffers.get(file);
      byte[] bytes = new byte[buffer.position()];
      buffer.flip().get(bytes).clear();
      Files.write(files.path(file), bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
  }

  BigInteger read(Slot slot, long height) {
    long hash = hash(slot);
    byte[] file;
    try {
      file = Files.readAllBytes(path(Math.floorMod(hash, FILES)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    BigInteger value = BigInteger.ZERO;
    for (ByteBuffer entries = ByteBuffer.wrap(file); entries.hasRemaining(); ) {
      boolean matches = entries.getLong() == hash;
      if (entries.getInt() > height) {
        break;
      }
      int length = entries.get();
      value = matches ? new BigInteger(file, entries.position(), length) : value;
      entries.position(entries.position() + length);
    }
    return value;
  }

  private Path path(int file) {
    return folder.resolve(Integer.toString(file));
  }

  private static long hash(Slot slot) {
    return Hashing.farmHashFingerprint64()
        .hashBytes((slot.kind() + slot.subject() + slot.key()).getBytes(ISO_8859_1))
        .asLong();
  }
}
