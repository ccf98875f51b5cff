package io.chaintally.app.cli;

import io.chaintally.api.export.ExportFormat;
import io.chaintally.api.export.ExportLine;
import io.chaintally.api.export.ExportSummary;
import io.chaintally.app.Trouble;
import io.chaintally.schemas.Failure;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Iterator;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An export on its way in. Nobody sees a byte of it before it has proved whole. */
final class ExportFile implements Closeable {
  private final @Nullable Path output;
  private final Path partial;
  private long contracts;
  private long unmarked;

  /** Takes null for standard output. */
  ExportFile(@Nullable Path output) throws IOException {
    this.output = output;
    partial =
        output == null
            ? Files.createTempFile("chaintally-holders", ".partial")
            : output.resolveSibling(".%s.partial".formatted(UUID.randomUUID()));
    // For Ctrl-C.
    partial.toFile().deleteOnExit();
  }

  /** Stores the answer, and adds up what was stored. */
  void receive(InputStream body, ExportFormat format, ExportSummary promised) {
    long count = 0;
    BigInteger sum = BigInteger.ZERO;
    try {
      Files.copy(body, partial, StandardCopyOption.REPLACE_EXISTING);
      try (BufferedReader stored = Files.newBufferedReader(partial)) {
        for (Iterator<ExportLine> lines = format.read(stored); lines.hasNext(); count++) {
          ExportLine line = lines.next();
          sum = sum.add(new BigInteger(line.balance()));
          contracts += Boolean.TRUE.equals(line.isContract()) ? 1 : 0;
          unmarked += line.isContract() == null ? 1 : 0;
        }
      }
    } catch (IOException | RuntimeException e) {
      throw cutOff(Trouble.describe(e));
    }
    if (count != promised.count() || !sum.toString().equals(promised.sum())) {
      throw cutOff(
          "%d holders with %s came, of %d with %s"
              .formatted(count, sum, promised.count(), promised.sum()));
    }
  }

  long contracts() {
    return contracts;
  }

  /** How many holders may or may not be contracts. */
  long unmarked() {
    return unmarked;
  }

  void deliver(PrintWriter standardOutput) throws IOException {
    if (output != null) {
      Files.move(partial, output, StandardCopyOption.ATOMIC_MOVE);
      return;
    }
    try (BufferedReader stored = Files.newBufferedReader(partial)) {
      stored.transferTo(standardOutput);
    }
    if (standardOutput.checkError()) {
      throw new Failure("Standard output did not take the whole list", "Use --output");
    }
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(partial);
  }

  private static Failure cutOff(String why) {
    return new Failure(
        "The export was cut off (%s), so nothing was written".formatted(why),
        "Check the free disk space, the server's log and its time limit for exports, and try again");
  }
}
