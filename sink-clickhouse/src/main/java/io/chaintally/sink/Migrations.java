package io.chaintally.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.clickhouse.client.api.Client;
import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Brings a network's database to the current schema. A released migration is never edited. */
public final class Migrations {
  /** Each can be run again from its start, since a crash can cut it short. */
  private static final List<String> SCRIPTS = List.of("001-tables.sql", "002-views.sql");

  private Migrations() {}

  public static void apply(Client client, String network) {
    client.queryAll("CREATE DATABASE IF NOT EXISTS `" + network + "`");
    Database database = new Database(client, network);
    database.execute(
        """
        CREATE TABLE IF NOT EXISTS _migrations (version UInt32, applied_at DateTime DEFAULT now())
        ENGINE = MergeTree ORDER BY version
        """);
    long stored = database.query("SELECT max(version) FROM _migrations").get(0).getLong(1);
    if (stored > SCRIPTS.size()) {
      throw new Failure(
          "The database %s has schema version %d, and this program knows up to %d"
              .formatted(network, stored, SCRIPTS.size()),
          "Use the newer Chaintally that wrote it");
    }
    for (int version = (int) stored + 1; version <= SCRIPTS.size(); version++) {
      for (String statement : statements(SCRIPTS.get(version - 1))) {
        database.execute(statement.replace("$db.", "`" + network + "`."));
      }
      Rows applied = new Rows("_migrations", "version");
      database.insert(applied.int32(version));
    }
  }

  private static Iterable<String> statements(String script) {
    try {
      return Splitter.onPattern(";\\R")
          .trimResults()
          .omitEmptyStrings()
          .split(Resources.toString(Resources.getResource(Migrations.class, script), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
