package io.chaintally.app;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Questions about folders that need not exist yet. */
public final class Disks {
  private Disks() {}

  public static long freeBytes(Path folder) {
    return nearestExisting(folder).toFile().getUsableSpace();
  }

  /** Whether files can be made there, once the folder is. */
  public static boolean canWriteIn(Path folder) {
    Path existing = nearestExisting(folder);
    return Files.isDirectory(existing) && Files.isWritable(existing);
  }

  public static String size(long bytes) {
    return bytes >= 1L << 30
        ? String.format(Locale.ROOT, "%,.1f GiB", bytes / 0x1p30)
        : String.format(Locale.ROOT, "%,.1f MiB", bytes / 0x1p20);
  }

  private static Path nearestExisting(Path folder) {
    Path path = folder.toAbsolutePath();
    while (!Files.exists(path)) {
      path = requireNonNull(path.getParent());
    }
    return path;
  }
}
