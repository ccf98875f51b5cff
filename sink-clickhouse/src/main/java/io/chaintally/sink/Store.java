package io.chaintally.sink;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.GenericRecord;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What can be read of a network's database without the right to write it. */
public final class Store {
  private final Database database;

  public Store(Client client, String network) {
    database = new Database(client, network);
  }

  /** The databases on a server that are Chaintally's. */
  public static List<String> networks(Client client) {
    return Lists.transform(
        client.queryAll(
            "SELECT database FROM system.tables WHERE name = '_network' ORDER BY database"),
        row -> row.getString(1));
  }

  /** Of the disks that hold the tables. */
  public static long freeBytes(Client client) {
    return client.queryAll(DiskReserve.FREE).get(0).getLong(1);
  }

  /** What the network was set up with. Null until its ingest has started once. */
  public @Nullable String settings() {
    List<GenericRecord> rows =
        database.query("SELECT settings FROM _network ORDER BY written_at DESC LIMIT 1");
    return rows.isEmpty() ? null : rows.get(0).getString(1);
  }

  public void saveSettings(String settings) {
    if (!settings.equals(settings())) {
      database.insert(new Rows("_network", "settings").string(settings));
    }
  }

  public Epoch epoch() {
    return Epoch.newest(database);
  }

  public @Nullable Commit lastCommit() {
    return Commit.newest(database, "true");
  }

  /** The newest final block up to a height. Null if no block is stored. */
  public @Nullable Cut cut(long height) {
    return Cut.upTo(database, height);
  }

  /** Null if no block is stored at that height. */
  public @Nullable String hashAt(long height) {
    List<GenericRecord> rows = database.query("SELECT hash FROM blocks WHERE height = " + height);
    return rows.isEmpty() ? null : rows.get(0).getString(1);
  }

  /** The tables that a backup of this cut holds. */
  public Set<String> tables(Cut cut) {
    return cut.kept(StakeDerivation.isIn(database)).keySet();
  }

  /** Rows up to a final block never change, so this needs no pause in indexing. */
  public void export(Cut cut, String table, OutputStream to) throws IOException {
    database.export("SELECT * FROM %s WHERE %s".formatted(table, cut.kept(true).get(table)), to);
  }
}
