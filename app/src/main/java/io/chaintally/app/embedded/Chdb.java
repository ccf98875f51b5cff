package io.chaintally.app.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds chDB, ClickHouse's embedded build, in the user's cache, and fetches it the first time. */
final class Chdb {
  static final String PYTHON = requireNonNullElse(System.getenv("CHAINTALLY_PYTHON"), "python3");

  private static final Logger LOG = LoggerFactory.getLogger(Chdb.class);

  private Chdb() {}

  static String resource(String name) throws IOException {
    return Resources.toString(Resources.getResource(Chdb.class, name), UTF_8);
  }

  /** The folder to put on Python's path. */
  static Path locate() throws IOException, InterruptedException {
    String requirements = resource("requirements.txt");
    String version =
        requirements.substring(requirements.indexOf("==") + 2, requirements.indexOf(' '));
    String cache = System.getenv("XDG_CACHE_HOME");
    Path home =
        (Strings.isNullOrEmpty(cache)
                ? Path.of(System.getProperty("user.home"), ".cache")
                : Path.of(cache))
            .resolve("chaintally")
            .resolve("chdb-" + version + "-" + System.getProperty("os.arch"))
            .toAbsolutePath();
    if (!Files.isDirectory(home)) {
      LOG.info("Fetching ClickHouse (chDB {}, 170 MB) into {}, once.", version, home);
      install(requirements, home);
    }
    return home;
  }

  static Process python(ProcessBuilder process, String... arguments) {
    try {
      return process.command(Lists.asList(PYTHON, arguments)).redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new Failure(
          "The embedded ClickHouse needs Python, and %s was not found".formatted(PYTHON),
          "Install Python 3.9 or newer with pip, or name it in CHAINTALLY_PYTHON",
          e);
    }
  }

  static String lastLine(String output) {
    return output.strip().lines().reduce("no output", (earlier, later) -> later).strip();
  }

  private static void install(String requirements, Path home)
      throws IOException, InterruptedException {
    Path draft =
        Files.createTempDirectory(
            Files.createDirectories(requireNonNull(home.getParent())), "draft");
    try {
      Path list = Files.writeString(draft.resolve("requirements.txt"), requirements);
      Path target = draft.resolve("chdb");
      Process pip =
          python(
              new ProcessBuilder(),
              "-m",
              "pip",
              "install",
              "--quiet",
              "--disable-pip-version-check",
              "--no-deps",
              "--require-hashes",
              "--requirement=" + list,
              "--target=" + target);
      String output = new String(pip.getInputStream().readAllBytes(), UTF_8);
      if (pip.waitFor() != 0) {
        throw new Failure(
            "pip could not fetch chDB (%s)".formatted(lastLine(output)),
            "Check that Python is 3.9 or newer, has pip and can reach its package index");
      }
      // Another process may have been quicker, which is as good.
      if (!target.toFile().renameTo(home.toFile()) && !Files.isDirectory(home)) {
        throw new IOException("Cannot create " + home);
      }
    } finally {
      MoreFiles.deleteRecursively(draft, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
