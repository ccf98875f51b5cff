package io.chaintally.contracts;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.Semaphore;
import org.apache.commons.io.output.ProxyOutputStream;

/** A source on disk, where its size is no threat to the heap. Closing it deletes it. */
public final class Spool implements AutoCloseable {
  public static final int MAX_BYTES = 50 << 20;

  /** For all spools of the process. It is taken as bytes arrive, so a slow sender holds little. */
  private static final Semaphore ROOM = new Semaphore(1 << 30);

  private final Path file;
  private int size;

  public Spool() throws IOException {
    file = Files.createTempFile("chaintally-source", null);
  }

  public OutputStream writing() throws IOException {
    return new BufferedOutputStream(
        new ProxyOutputStream(Files.newOutputStream(file)) {
          @Override
          protected void beforeWrite(int bytes) {
            grow(bytes);
          }
        });
  }

  public Path file() {
    return file;
  }

  /** Moves the content to a spool that outlives this one. */
  Spool handOver() throws IOException {
    Spool heir = new Spool();
    Files.move(file, heir.file, StandardCopyOption.REPLACE_EXISTING);
    heir.size = size;
    size = 0;
    return heir;
  }

  private void grow(int bytes) {
    if (bytes > MAX_BYTES - size) {
      throw new Rejection(
          Rejection.Kind.TOO_LARGE,
          "The source is larger than 50 MiB. Send only the files that the contract imports.");
    }
    if (!ROOM.tryAcquire(bytes)) {
      throw new Rejection(
          Rejection.Kind.BUSY, "Too many sources are under way. Try again shortly.");
    }
    size += bytes;
  }

  @Override
  public void close() throws IOException {
    ROOM.release(size);
    size = 0;
    Files.deleteIfExists(file);
  }
}
