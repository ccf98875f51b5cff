package io.chaintally.app;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.app.embedded.PrivateFiles;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The folder that holds an instance's data, locked against a second user while it is open. */
public final class DataFolder implements AutoCloseable {
  private static final int FORMAT = 1;
  private static final String MANIFEST = "chaintally.json";
  private static final String ENDPOINTS = "endpoints.json";

  public record StoredNetwork(String chain, int shards, @Nullable StakeRules stake) {}

  private record Manifest(int format, Map<String, StoredNetwork> networks) {}

  private final Path path;
  private final FileChannel lock;
  private final Map<String, StoredNetwork> networks = new TreeMap<>();

  /** Creates the folder if need be. Null if another process has it open. */
  public static @Nullable DataFolder tryOpen(Path path) {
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

  private DataFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
    Optional<ObjectNode> manifest =
        PrivateFiles.read(path.resolve(MANIFEST), new TypeReference<ObjectNode>() {});
    if (manifest.isPresent()) {
      int format = manifest.get().path("format").asInt();
      if (format > FORMAT) {
        throw new Failure(
            "%s has format %d, and this program knows up to %d".formatted(path, format, FORMAT),
            "Use the newer Chaintally that wrote it");
      }
      networks.putAll(new ObjectMapper().convertValue(manifest.get(), Manifest.class).networks());
    }
  }

  public Path path() {
    return path;
  }

  public Map<String, StoredNetwork> networks() {
    return Collections.unmodifiableMap(networks);
  }

  void addNetwork(String name, StoredNetwork network) {
    networks.put(name, network);
    PrivateFiles.write(path.resolve(MANIFEST), new Manifest(FORMAT, networks));
  }

  void announce(Endpoints endpoints) {
    PrivateFiles.write(path.resolve(ENDPOINTS), endpoints);
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(path.resolve(ENDPOINTS));
    lock.close();
  }
}
