package io.chaintally.app;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.app.embedded.PrivateFiles;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The folder that holds an instance's data, locked against a second user while it is open. */
public final class DataFolder implements AutoCloseable {
  private static final int FORMAT = 1;
  private static final String MANIFEST = "chaintally.json";
  private static final String ENDPOINTS = "endpoints.json";

  private static final String NODES = "nodes.json";

  /**
   * @param embedded false if Kafka and ClickHouse run elsewhere
   */
  private record Manifest(int format, boolean embedded) {}

  /** A node as it was given, key and all. */
  public record Node(String url, Map<String, String> headers, @Nullable String cookieFile) {
    public Provider provider() {
      return new Provider(url, headers, cookieFile == null ? null : Path.of(cookieFile));
    }

    @Override
    public String toString() {
      return provider().toString();
    }
  }

  private final Path path;
  private final FileChannel lock;

  /** Creates the folder if need be. Null if another process has it open. */
  public static @Nullable DataFolder tryOpen(
      Path path) { // Refuses a newer format before anything is touched.
    manifest(path);
    try {
      if (!Files.isDirectory(path)) {
        Files.createDirectories(path);
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
      }
      FileChannel lock =
          FileChannel.open(
              path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lock.tryLock() == null) {
        lock.close();
        return null;
      }
      // A crash leaves this behind.
      Files.deleteIfExists(path.resolve(ENDPOINTS));
      return new DataFolder(path, lock);
    } catch (IOException e) {
      throw new Failure(
          "Cannot use %s as a data folder (%s)".formatted(path, e.getClass().getSimpleName()),
          "Pass a folder that you can write to with --data",
          e);
    }
  }

  public static DataFolder open(Path path) {
    DataFolder folder = tryOpen(path);
    if (folder == null) {
      throw new Failure(
          "Another Chaintally is using " + path, "Stop it, or choose another folder with --data");
    }
    return folder;
  }

  public static boolean holdsData(Path path) {
    return Files.exists(path.resolve(MANIFEST));
  }

  public static Optional<Endpoints> endpoints(Path path) {
    return PrivateFiles.read(path.resolve(ENDPOINTS), new TypeReference<Endpoints>() {});
  }

  /** Whether nothing runs in it or has changed it since: a run and `db` both leave traces. */
  public static boolean isIdleSince(Path path, Instant moment) {
    return holdsData(path)
        && !Files.exists(path.resolve(ENDPOINTS))
        && Stream.of(path, path.resolve(LogFile.NAME))
            .allMatch(file -> file.toFile().lastModified() < moment.toEpochMilli());
  }

  public static void requireIndex(Path path) {
    if (manifest(path).isEmpty()) {
      throw new Failure(path + " holds no index yet", "Pass the folder of a run with --data");
    }
  }

  /** Passes for a folder that is new, too. */
  public static void requireFit(Path path, boolean embedded) {
    if (manifest(path).filter(stored -> stored.embedded() != embedded).isPresent()) {
      throw usedOtherwise(path, !embedded);
    }
  }

  public static void requireEmbeddedIndex(Path path) {
    requireIndex(path);
    if (!manifest(path).orElseThrow().embedded()) {
      throw usedOtherwise(path, false);
    }
  }

  /** The nodes with which a network last ran from this folder. */
  public static List<Provider> nodes(Path path, String network) {
    return Lists.transform(storedNodes(path).getOrDefault(network, List.of()), Node::provider);
  }

  private DataFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  public Path path() {
    return path;
  }

  /** The first use decides whether the folder holds the services themselves. */
  public void claim(boolean embedded) {
    requireFit(path, embedded);
    PrivateFiles.write(path.resolve(MANIFEST), new Manifest(FORMAT, embedded));
  }

  public void saveNodes(String network, List<Node> nodes) {
    Map<String, List<Node>> all = new TreeMap<>(storedNodes(path));
    all.put(network, nodes);
    PrivateFiles.write(path.resolve(NODES), all);
  }

  public void announce(Endpoints endpoints) {
    PrivateFiles.write(path.resolve(ENDPOINTS), endpoints);
  }

  private static Map<String, List<Node>> storedNodes(Path path) {
    return PrivateFiles.read(path.resolve(NODES), new TypeReference<Map<String, List<Node>>>() {})
        .orElse(Map.of());
  }

  @CanIgnoreReturnValue
  private static Optional<Manifest> manifest(Path path) {
    Optional<ObjectNode> stored =
        PrivateFiles.read(path.resolve(MANIFEST), new TypeReference<ObjectNode>() {});
    int format = stored.map(tree -> tree.path("format").asInt()).orElse(FORMAT);
    if (format > FORMAT) {
      throw new Failure(
          "%s has format %d, and this program knows up to %d".formatted(path, format, FORMAT),
          "Use the newer Chaintally that wrote it");
    }
    return stored.map(tree -> new Manifest(format, tree.path("embedded").asBoolean(true)));
  }

  private static Failure usedOtherwise(Path path, boolean embedded) {
    return embedded
        ? new Failure(
            path + " holds an embedded Kafka and ClickHouse",
            "Choose another --data folder for outside services")
        : new Failure(
            "The index of %s is in an outside Kafka and ClickHouse".formatted(path),
            "Name them with --kafka, --schema-registry and --clickhouse, or ask a running API with --api");
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(path.resolve(ENDPOINTS));
    lock.close();
  }
}
