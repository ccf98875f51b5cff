package io.chaintally.sink;

import java.util.Map;

/** Works the tables of current state out from the facts, and swaps each in whole. */
record StateRebuild(Database database) {
  private static final String FACTS =
      """
      (SELECT f.*, r.reverted_by = 0 AS counts, greatest(f.sequence, r.reverted_by) AS written
       FROM $1 AS f
       ANY LEFT JOIN (SELECT * FROM _reverts WHERE reverted_by <= {position:UInt64}) AS r ON f.sequence = r.sequence
       WHERE f.sequence <= {position:UInt64})
      """;

  void run(long position) {
    for (String table : StateRows.TABLES) {
      dropDraft(table);
      database.execute("CREATE TABLE _new%1$s AS %1$s".formatted(table));
    }
    for (String statement : Migrations.statements("rebuild.sql")) {
      database.execute(
          statement.replaceAll("\\$facts\\((_\\w+)\\)", FACTS), Map.of("position", position));
    }
    for (String table : StateRows.TABLES) {
      database.execute(
          "ALTER TABLE %1$s REPLACE PARTITION tuple() FROM _new%1$s SETTINGS max_partition_size_to_drop = 0, allow_replace_partition_from_empty_source = 1"
              .formatted(table));
      dropDraft(table);
    }
  }

  private void dropDraft(String table) {
    database.execute(
        "DROP TABLE IF EXISTS _new%s SYNC SETTINGS max_table_size_to_drop = 0".formatted(table));
  }
}
