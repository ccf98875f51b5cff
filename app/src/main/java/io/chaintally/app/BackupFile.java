package io.chaintally.app;

import static java.util.Objects.requireNonNull;

import com.clickhouse.client.api.Client;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.app.embedded.PrivateFiles;
import io.chaintally.app.embedded.Services;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.Topics;
import io.chaintally.sink.Cut;
import io.chaintally.sink.Epoch;
import io.chaintally.sink.KeptTables;
import io.chaintally.sink.Migrations;
import io.chaintally.sink.Store;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A zip file with each network's history up to its final block, and the kept tables. The rest is
 * rebuilt from that.
 */
public final class BackupFile implements AutoCloseable {
  private static final int FORMAT = 1;
  private static final String MANIFEST = "manifest.json";
  private static final String SCHEMAS = "schemas.json";
  private static final ObjectMapper JSON = new ObjectMapper();

  /** One network in a backup. */
  public record Saved(StoredNetwork network, int epoch, Cut cut, List<String> tables) {}

  private record Manifest(
      int format,
      Map<String, Integer> tableVersions,
      Map<String, Saved> networks,
      List<String> kept) {}

  private final Path path;
  private final ZipFile zip;
  private final Manifest manifest;

  /**
   * Backs up those of the networks that have a block. The file appears whole or not at all.
   *
   * @param schemas the embedded registry's file, if that is in use
   */
  @CanIgnoreReturnValue
  public static Map<String, Saved> write(
      Path file, Client clickHouse, Collection<String> networks, @Nullable Path schemas)
      throws IOException {
    Path folder = Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
    Path draft = folder.resolve(file.getFileName() + ".part");
    Map<String, Saved> saved = new TreeMap<>();
    try {
      try (FileChannel channel =
              FileChannel.open(
                  draft,
                  StandardOpenOption.CREATE,
                  StandardOpenOption.TRUNCATE_EXISTING,
                  StandardOpenOption.WRITE);
          ZipOutputStream out =
              new ZipOutputStream(
                  new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16))) {
        out.setLevel(Deflater.NO_COMPRESSION);
        for (String name : networks) {
          save(out, clickHouse, name).ifPresent(network -> saved.put(name, network));
        }
        KeptTables keptTables = new KeptTables(clickHouse);
        List<String> kept = keptTables.inUse();
        // Backwards, so that a row is saved only with all that it vouches for.
        for (String table : Lists.reverse(kept)) {
          try (OutputStream rows = newEntry(out, Topics.KEPT, table)) {
            keptTables.export(table, rows);
          }
        }
        if (saved.isEmpty() && kept.isEmpty()) {
          throw new Failure(
              "No block is indexed yet, so there is nothing to back up", "Try again later");
        }
        if (schemas != null) {
          out.putNextEntry(new ZipEntry(SCHEMAS));
          Files.copy(schemas, out);
        }
        out.putNextEntry(new ZipEntry(MANIFEST));
        out.write(
            JSON.writerWithDefaultPrettyPrinter()
                .writeValueAsBytes(new Manifest(FORMAT, Migrations.versions(), saved, kept)));
        out.finish();
        out.flush();
        channel.force(true);
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    return saved;
  }

  /** Reads the whole file once, so that a damaged one is refused before anything is replaced. */
  public static BackupFile open(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new Failure(
          "There is no file " + file, "Pass a file that `chaintally db backup` wrote");
    }
    try (Closer unlessSound = Closer.create()) {
      ZipFile zip = new ZipFile(file.toFile());
      AtomicBoolean sound = new AtomicBoolean();
      unlessSound.register(
          () -> {
            if (!sound.get()) {
              zip.close();
            }
          });
      BackupFile backup = new BackupFile(file, zip);
      sound.set(true);
      return backup;
    } catch (IOException e) {
      throw new Failure(
          "%s is damaged, or is not a backup (%s)".formatted(file, Trouble.describe(e)),
          "Restore another backup",
          e);
    }
  }

  private BackupFile(Path path, ZipFile zip) throws IOException {
    this.path = path;
    this.zip = zip;
    JsonNode stored = JSON.readTree(entry(MANIFEST));
    refuseNewer("format", stored.path("format").asInt(), FORMAT);
    manifest = JSON.treeToValue(stored, Manifest.class);
    manifest
        .tableVersions()
        .forEach(
            (part, version) ->
                refuseNewer(
                    part + " schema version",
                    version,
                    Migrations.versions().getOrDefault(part, 0)));
    for (Map.Entry<String, Saved> network : manifest.networks().entrySet()) {
      if (!Services.isNetworkName(network.getKey())) {
        throw new IOException("a network has a name that is not allowed");
      }
      readThrough(network.getKey(), network.getValue().tables());
    }
    readThrough(Topics.KEPT, manifest.kept());
  }

  private void readThrough(String database, List<String> tables) throws IOException {
    for (String table : tables) {
      try (InputStream rows = rows(database, table)) {
        rows.transferTo(OutputStream.nullOutputStream());
      }
    }
  }

  /** Adds what the kept tables lack, and says what became of each one's rows. */
  public Map<String, KeptTables.Merged> restoreKept(Client clickHouse) throws IOException {
    Migrations.applyKept(clickHouse);
    Map<String, KeptTables.Merged> merged = new LinkedHashMap<>();
    for (String table : manifest.kept()) {
      try (InputStream rows = rows(Topics.KEPT, table)) {
        merged.put(table, new KeptTables(clickHouse).merge(table, rows));
      }
    }
    return merged;
  }

  public Map<String, Saved> networks() {
    return manifest.networks();
  }

  /** Keeps the schemas' ids, unless a registry has given out others there. */
  public void restoreSchemas(Path to) throws IOException {
    if (zip.getEntry(SCHEMAS) != null && !Files.exists(to)) {
      PrivateFiles.write(to, JSON.readTree(entry(SCHEMAS)));
    }
  }

  InputStream rows(String network, String table) throws IOException {
    return new ZstdInputStream(entry(entryName(network, table)));
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  private static Optional<Saved> save(ZipOutputStream out, Client clickHouse, String name)
      throws IOException {
    StoredNetwork network = new Catalog(clickHouse).find(name);
    if (network == null) {
      return Optional.empty();
    }
    Store store = new Store(clickHouse, name);
    Epoch epoch = store.epoch();
    Cut cut = store.cut(Long.MAX_VALUE);
    if (cut == null) {
      return Optional.empty();
    }
    List<String> tables = List.copyOf(store.tables(cut));
    for (String table : tables) {
      try (OutputStream rows = newEntry(out, name, table)) {
        store.export(cut, table, rows);
      }
    }
    if (store.epoch().number() != epoch.number()) {
      throw new Failure(name + " was rewound during the backup", "Take another");
    }
    return Optional.of(new Saved(network, epoch.number(), cut, tables));
  }

  private static OutputStream newEntry(ZipOutputStream out, String database, String table)
      throws IOException {
    out.putNextEntry(new ZipEntry(entryName(database, table)));
    return new ZstdOutputStream(CloseShieldOutputStream.wrap(out), 1).setChecksum(true);
  }

  private InputStream entry(String name) throws IOException {
    ZipEntry entry = zip.getEntry(name);
    if (entry == null) {
      throw new IOException("it lacks " + name);
    }
    return zip.getInputStream(entry);
  }

  private void refuseNewer(String what, int stored, int known) {
    if (stored > known) {
      throw new Failure(
          "%s has %s %d, and this program knows up to %d".formatted(path, what, stored, known),
          "Use the newer Chaintally that wrote it");
    }
  }

  private static String entryName(String network, String table) {
    return network + "/" + table + ".native.zst";
  }
}
