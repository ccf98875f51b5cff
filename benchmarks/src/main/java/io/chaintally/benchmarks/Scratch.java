package io.chaintally.benchmarks;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import picocli.CommandLine.Option;

/** The folder that a benchmark works in. */
final class Scratch {
  private Scratch() {}

  /** The options of every benchmark. */
  static final class Options {
    @Option(names = "--keep", description = "Keep the scratch folder, with all logs and data.")
    boolean keep;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    /** However the benchmark ends, its processes are stopped and the folder goes, unless kept. */
    Path createFolder() throws IOException {
      Path scratch = traversable(Files.createTempDirectory("chaintally-benchmark"));
      Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(scratch, keep)));
      return scratch;
    }
  }

  static Path folder(Path parent, String name) throws IOException {
    return traversable(Files.createDirectory(parent.resolve(name)));
  }

  static void copyResource(String name, Path folder) throws IOException {
    Files.write(
        folder.resolve(Path.of(name).getFileName()),
        Resources.toByteArray(Resources.getResource(Scratch.class, name)));
  }

  static void remove(Path folder) throws IOException {
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  /** PostgreSQL may run as another user, who has to reach its own folder inside. */
  private static Path traversable(Path folder) throws IOException {
    return Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
  }

  private static void cleanUp(Path scratch, boolean keep) {
    ProcessHandle.current().children().forEach(Processes::stop);
    try {
      if (!keep) {
        remove(scratch);
      }
    } catch (IOException e) {
      System.err.println("Could not remove " + scratch + ": " + e);
    }
  }
}
