package io.chaintally.app.testing;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Installs other makers' tools under target, once for each version of their list. */
public final class Packages {
  public static final Path ROOT = Path.of(System.getProperty("chaintally.root"));
  public static final String PYTHON =
      requireNonNullElse(System.getenv("CHAINTALLY_PYTHON"), "python3");

  private static final Path NPM_SOURCES = ROOT.resolve("app/src/test/resources/npm");

  private Packages() {}

  /** The folder that holds node_modules. */
  public static Path npm() throws IOException, InterruptedException {
    return install(
        "npm",
        NPM_SOURCES.resolve("package.json"),
        "npm",
        "install",
        "--ignore-scripts",
        "--no-audit",
        "--no-fund",
        "--no-package-lock");
  }

  /** Runs a script where it finds the npm packages, and returns what it prints. */
  public static String node(String script, String... arguments)
      throws IOException, InterruptedException {
    Path folder = npm();
    Path copy = Files.createTempFile(folder, "script", ".js");
    Files.copy(NPM_SOURCES.resolve(script), copy, REPLACE_EXISTING);
    return Program.run(
        folder,
        ObjectArrays.concat(new String[] {"node", copy.toString()}, arguments, String.class));
  }

  /** The folder to put on Python's path for the examples. */
  public static Path pip() throws IOException, InterruptedException {
    return install(
        "pip",
        ROOT.resolve("docs/examples/requirements.txt"),
        PYTHON,
        "-m",
        "pip",
        "install",
        "--upgrade",
        "--no-compile",
        "--requirement=requirements.txt",
        "--target=.");
  }

  private static Path install(String name, Path list, String... command)
      throws IOException, InterruptedException {
    Path folder = Files.createDirectories(Path.of("target", name).toAbsolutePath());
    Path installed = folder.resolve("installed");
    // Tests can run in several processes.
    try (FileChannel file =
            FileChannel.open(
                folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock unused = file.lock()) {
      if (!Files.exists(installed) || Files.mismatch(list, installed) >= 0) {
        Files.copy(list, folder.resolve(list.getFileName()), REPLACE_EXISTING);
        Program.run(folder, command);
        Files.copy(list, installed, REPLACE_EXISTING);
      }
    }
    return folder;
  }
}
