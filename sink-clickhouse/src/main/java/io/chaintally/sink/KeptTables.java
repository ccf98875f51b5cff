package io.chaintally.sink;

import com.clickhouse.client.api.Client;
import com.google.common.collect.ImmutableList;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.Topics;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * The tables that no chain can give back, in a database that belongs to no network. No reset or
 * rewind touches them, every backup holds them, and a restore only adds to them.
 *
 * <p>A kept table is made by one of {@link Migrations}' kept scripts and is named in {@link
 * #NAMES}. Its rows never change, and its sorting key tells them apart.
 */
public final class KeptTables {
  /** In the order of writing: a table comes after those whose rows it vouches for. */
  public static final ImmutableList<String> NAMES =
      ImmutableList.of("_prices", "_roster", "_contracts", "_faucet");

  /**
   * What a backup's rows of one table came to.
   *
   * @param differing rows that were left out, since another with their key is stored
   */
  public record Merged(long added, long differing) {}

  private final Database database;

  public KeptTables(Client client) {
    database = new Database(client, Topics.KEPT);
  }

  /** Those that have rows, in the order of {@link #NAMES}. */
  public List<String> inUse() {
    String filled =
        "SELECT name FROM system.tables WHERE database = '%s' AND total_rows > 0"
            .formatted(database.name());
    List<String> found =
        database.client().queryAll(filled).stream().map(row -> row.getString(1)).toList();
    return NAMES.stream().filter(found::contains).toList();
  }

  public void export(String table, OutputStream to) throws IOException {
    database.export("SELECT * FROM " + table, to);
  }

  /** Adds those rows of an export whose keys are not stored. Can be repeated. */
  public Merged merge(String table, InputStream rows) {
    if (!NAMES.contains(table)) {
      throw new Failure(
          "The backup holds a table that is not Chaintally's", "Restore another backup");
    }
    String incoming = "_incoming_" + UUID.randomUUID().toString().replace("-", "");
    String key =
        database
            .query(
                "SELECT sorting_key FROM system.tables WHERE database = currentDatabase() AND name = '%s'"
                    .formatted(table))
            .get(0)
            .getString(1);
    database.execute("CREATE TABLE %s AS %s".formatted(incoming, table));
    try {
      database.load(incoming, rows);
      String absent = "FROM %s WHERE sipHash128(%2$s) NOT IN (SELECT sipHash128(%2$s) FROM %3$s)";
      long added = count(absent.formatted(incoming, key, table));
      long unlike = count(absent.formatted(incoming, "toString(tuple(*))", table));
      database.execute(
          "INSERT INTO %s SELECT * %s".formatted(table, absent.formatted(incoming, key, table)),
          Map.of());
      return new Merged(added, unlike - added);
    } finally {
      database.execute("DROP TABLE %s SYNC".formatted(incoming));
    }
  }

  private long count(String from) {
    return database.query("SELECT count() " + from).get(0).getLong(1);
  }
}
