package io.chaintally.contracts;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import com.google.common.io.ByteStreams;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folder of Solidity's JavaScript builds, which a mirror may add to. */
public final class Compilers {
  private static final Logger LOG = LoggerFactory.getLogger(Compilers.class);
  private static final Pattern FILE =
      Pattern.compile("(?:soljson|solc-emscripten-wasm32)-v(" + Target.VERSION + ")\\.js");
  private static final int MAX_DOWNLOAD_BYTES = 128 << 20;
  private static final int MAX_LIST_BYTES = 8 << 20;

  private final Path folder;
  private final @Nullable HttpUrl mirror;
  private final OkHttpClient http =
      new OkHttpClient.Builder()
          .callTimeout(Duration.ofMinutes(5))
          .followSslRedirects(false)
          .build();

  /** Kept a while, so that requests for unknown versions do not reach the mirror. */
  private final Supplier<JsonNode> builds =
      Suppliers.memoizeWithExpiration(this::readList, Duration.ofMinutes(10));

  /**
   * Reads nothing yet.
   *
   * @param mirror the folder that holds list.json, or null to download nothing
   */
  public Compilers(Path folder, @Nullable HttpUrl mirror) {
    this.folder = folder;
    this.mirror = mirror;
  }

  /** Makes the folder if downloads go there, and fails unless a compiler can be had. */
  public void check() {
    try {
      if (mirror != null) {
        Files.delete(Files.createTempFile(Files.createDirectories(folder), null, null));
      } else if (present().isEmpty()) {
        throw new Failure(
            "%s holds no file named like soljson-v0.8.30+commit.73712a01.js".formatted(folder),
            "Put a compiler there, or add --solc-download");
      }
    } catch (IOException e) {
      throw new Failure(
          "The compilers' folder %s cannot be used".formatted(folder),
          "Check --solc-dir and its rights",
          e);
    }
  }

  /** The files that are here, by their version. */
  private Map<String, Path> present() throws IOException {
    Map<String, Path> present = new TreeMap<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Matcher name = FILE.matcher(file.getFileName().toString());
        if (name.matches()) {
          present.put(name.group(1), file.toAbsolutePath());
        }
      }
    }
    return present;
  }

  Path find(String version) throws IOException {
    Path file = here(version);
    if (file != null) {
      return file;
    }
    if (mirror == null) {
      throw new Rejection(
          "This server has no compiler %s, and downloads none. It has: %s."
              .formatted(version, String.join(", ", present().keySet())));
    }
    try {
      return download(version);
    } catch (IOException | UncheckedIOException e) {
      LOG.warn("The compiler {} could not be downloaded: {}", version, e.toString());
      throw new Rejection(
          "The compiler %s could not be downloaded. Try again later.".formatted(version));
    }
  }

  private @Nullable Path here(String version) throws IOException {
    return Iterables.getFirst(
        Maps.filterKeys(present(), own -> agree(own, version)).values(), null);
  }

  /** A version that names no commit agrees with any. */
  private static boolean agree(String one, String other) {
    return one.equals(other) || one.startsWith(other + "+") || other.startsWith(one + "+");
  }

  private synchronized Path download(String version) throws IOException {
    Path meanwhile = here(version);
    if (meanwhile != null) {
      return meanwhile;
    }
    JsonNode build =
        builds
            .get()
            .valueStream()
            .filter(each -> each.path("longVersion").asText().matches(Target.VERSION))
            .filter(each -> agree(each.path("longVersion").asText(), version))
            .findFirst()
            .orElseThrow(
                () ->
                    new Rejection(
                        "No compiler %s is published. Check the version.".formatted(version)));
    Path part = Files.createTempFile(folder, "download", ".part");
    try {
      String hash;
      try (Response response = get(build.path("path").asText());
          HashingOutputStream out =
              new HashingOutputStream(Hashing.sha256(), Files.newOutputStream(part))) {
        ByteStreams.limit(response.body().byteStream(), MAX_DOWNLOAD_BYTES).transferTo(out);
        hash = "0x" + out.hash();
      }
      if (!hash.equalsIgnoreCase(build.path("sha256").asText())) {
        throw new IOException("its SHA-256 is not the published one");
      }
      String name = "soljson-v%s.js".formatted(build.path("longVersion").asText());
      return Files.move(part, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE)
          .toAbsolutePath();
    } finally {
      Files.deleteIfExists(part);
    }
  }

  private JsonNode readList() {
    try (Response response = get("list.json")) {
      return new ObjectMapper()
          .readTree(ByteStreams.limit(response.body().byteStream(), MAX_LIST_BYTES))
          .path("builds");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Response get(String name) throws IOException {
    HttpUrl url = requireNonNull(mirror).newBuilder().addPathSegment(name).build();
    Response response = http.newCall(new Request.Builder().url(url).build()).execute();
    if (!response.isSuccessful()) {
      response.close();
      throw new IOException("the mirror answered with status " + response.code());
    }
    return response;
  }
}
