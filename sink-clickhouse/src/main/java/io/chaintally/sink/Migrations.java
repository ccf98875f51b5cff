package io.chaintally.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.GenericRecord;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.Topics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Brings a network's database to the current schema. A released migration is never edited. */
public final class Migrations {
  // Each script can be run again from its start, since a crash can cut it short.
  private static final List<String> CORE =
      List.of(
          "core-001-tables.sql",
          "core-002-views.sql",
          "core-003-lookups.sql",
          "core-004-nft-metadata.sql",
          "core-005-availability.sql");
  private static final List<String> STAKE = List.of("stake-001-tables.sql", "stake-002-views.sql");
  private static final List<String> KEPT =
      List.of(
          "kept-001-prices.sql",
          "kept-002-roster.sql",
          "kept-003-contracts.sql",
          "kept-004-faucet.sql");

  private static final String DURABLE =
      "fsync_after_insert = 1, fsync_part_directory = 1, min_compressed_bytes_to_fsync_after_merge = 1";
  private static final Pattern VIEW = Pattern.compile("CREATE OR REPLACE VIEW (\\w+)");

  private Migrations() {}

  public static void apply(Client client, String network, boolean withStake) {
    applyKept(client);
    Database database = create(client, network);
    apply(database, "core", CORE);
    if (withStake) {
      apply(database, "stake", STAKE);
    }
  }

  /** Those of {@link KeptTables} alone. Networks that start together take turns. */
  public static synchronized void applyKept(Client client) {
    apply(create(client, Topics.KEPT), "kept", KEPT);
  }

  private static Database create(Client client, String name) {
    client.queryAll("CREATE DATABASE IF NOT EXISTS `" + name + "`");
    Database database = new Database(client, name);
    database.execute(
        """
        CREATE TABLE IF NOT EXISTS _migrations
        (part String, version UInt32, applied_at DateTime DEFAULT now())
        ENGINE = MergeTree ORDER BY (part, version)
        """);
    return database;
  }

  /** The versions that this program writes, by part. */
  public static Map<String, Integer> versions() {
    return ImmutableMap.of("core", CORE.size(), "stake", STAKE.size(), "kept", KEPT.size());
  }

  public static void refuseNewer(Client client, String network) {
    Database database = new Database(client, network);
    stored(database, "core", CORE);
    stored(database, "stake", STAKE);
  }

  /** Whether no migration is due. */
  public static boolean areApplied(Client client, String network, boolean withStake) {
    Database database = new Database(client, network);
    return stored(database, "core", CORE) == CORE.size()
        && (!withStake || stored(database, "stake", STAKE) == STAKE.size());
  }

  static List<String> statements(String script) {
    return Splitter.onPattern(";\\R")
        .trimResults()
        .omitEmptyStrings()
        .splitToList(resource(script));
  }

  static String resource(String name) {
    try {
      return Resources.toString(Resources.getResource(Migrations.class, name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @CanIgnoreReturnValue
  private static long stored(Database database, String part, List<String> scripts) {
    String current = "SELECT max(version) FROM _migrations WHERE part = '%s'".formatted(part);
    long stored = database.query(current).get(0).getLong(1);
    if (stored > scripts.size()) {
      throw new Failure(
          "The database %s has %s schema version %d, and this program knows up to %d"
              .formatted(database.name(), part, stored, scripts.size()),
          "Use the newer Chaintally that wrote it");
    }
    return stored;
  }

  private static void apply(Database database, String part, List<String> scripts) {
    for (int version = (int) stored(database, part, scripts) + 1;
        version <= scripts.size();
        version++) {
      refuseToReplaceTables(database, resource(scripts.get(version - 1)));
      for (String statement : statements(scripts.get(version - 1))) {
        database.execute(
            statement.replace("$db.", "`" + database.name() + "`.").replace("$durable", DURABLE));
      }
      database.insert(new Rows("_migrations", "part, version").string(part).int32(version));
    }
  }

  /** A view would take the place of another program's table of the same name, data and all. */
  private static void refuseToReplaceTables(Database database, String script) {
    Set<String> views =
        VIEW.matcher(script).results().map(view -> view.group(1)).collect(Collectors.toSet());
    String tables =
        "SELECT name FROM system.tables WHERE database = currentDatabase() AND engine != 'View'";
    for (GenericRecord table : database.query(tables)) {
      if (views.contains(table.getString(1))) {
        throw new Failure(
            "The database %s already has a table %s that Chaintally did not make"
                .formatted(database.name(), table.getString(1)),
            "Choose another name with --network");
      }
    }
  }
}
