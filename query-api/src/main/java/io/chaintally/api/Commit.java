package io.chaintally.api;

import com.google.common.collect.Iterables;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sink's newest commit. Every query of one answer reads at its position. */
record Commit(
    long position,
    @Nullable Long indexedHeight,
    @Nullable Long startHeight,
    @Nullable Long headHeight,
    @Nullable Long finalHeight,
    long addresses) {

  static Commit newest(Database database) {
    String sql =
        """
        SELECT sequence, indexed_height, start_height, head_height, final_height, addresses
        FROM status
        """;
    Row row = Iterables.getOnlyElement(database.rows(sql, Map.of()), null);
    return row == null
        ? new Commit(0, null, null, null, null, 0)
        : new Commit(
            row.number("sequence"),
            row.numberOrNull("indexed_height"),
            row.number("start_height"),
            row.number("head_height"),
            row.numberOrNull("final_height"),
            row.number("addresses"));
  }
}
