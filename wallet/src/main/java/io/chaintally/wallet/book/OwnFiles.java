package io.chaintally.wallet.book;

import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Files that only their owner can read. */
final class OwnFiles {
  private static final Set<PosixFilePermission> FILE = PosixFilePermissions.fromString("rw-------");
  private static final Set<PosixFilePermission> FOLDER =
      PosixFilePermissions.fromString("rwx------");

  private OwnFiles() {}

  /** Leaves a file that exists as it is. */
  static void create(Path file) {
    try {
      Path folder = file.toAbsolutePath().getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(FOLDER));
      }
      Files.createFile(file, PosixFilePermissions.asFileAttribute(FILE));
    } catch (FileAlreadyExistsException e) {
      if (!Files.isRegularFile(file)) {
        throw refused(file, e);
      }
    } catch (IOException e) {
      throw refused(file, e);
    }
  }

  /** A copy from a backup often has a wider mode. */
  static void restrict(Path file) {
    try {
      if (!FILE.containsAll(Files.getPosixFilePermissions(file))) {
        Files.setPosixFilePermissions(file, FILE);
      }
    } catch (IOException e) {
      throw refused(file, e);
    }
  }

  private static Failure refused(Path file, IOException cause) {
    return new Failure(
        "Cannot keep %s as a private file".formatted(file),
        "Pass --book the name of a file in a folder that you can write to",
        cause);
  }
}
