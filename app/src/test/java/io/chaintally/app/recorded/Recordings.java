package io.chaintally.app.recorded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.abort;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.app.testing.Packages;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** Answers of real nodes, and other projects' results for them, kept beside the checkout. */
final class Recordings {
  private static final Path FOLDER = Packages.ROOT.resolve("../shared/data/evm-public");
  private static final ObjectMapper JSON = new ObjectMapper();

  private Recordings() {}

  static boolean arePresent() {
    return Files.isDirectory(FOLDER);
  }

  static void assumePresent() {
    if (!arePresent()) {
      String reason = "Skipped: there are no recorded blocks in " + FOLDER.normalize();
      // Maven counts skipped tests without showing why.
      System.err.println(reason);
      abort(reason);
    }
  }

  /** The files in a subfolder whose names end so, in order. */
  static List<String> list(String folder, String ending) throws IOException {
    try (Stream<Path> files = Files.list(FOLDER.resolve(folder))) {
      return files
          .map(file -> Path.of(folder).resolve(file.getFileName()).toString())
          .filter(name -> name.endsWith(ending))
          .sorted()
          .toList();
    }
  }

  static JsonNode json(String name) {
    return parse(text(name));
  }

  static List<JsonNode> jsonLines(String name) {
    return text(name).lines().map(Recordings::parse).toList();
  }

  static String text(String name) {
    try (InputStream file = Files.newInputStream(FOLDER.resolve(name));
        InputStream plain = name.endsWith(".gz") ? new GZIPInputStream(file) : file) {
      return new String(plain.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode parse(String text) {
    try {
      return JSON.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
