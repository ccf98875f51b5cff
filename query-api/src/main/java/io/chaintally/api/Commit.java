package io.chaintally.api;

import com.google.common.collect.Iterables;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sink's newest commit. Every query of one answer reads at its position. */
public record Commit(
    long epoch,
    long position,
    @Nullable Long indexedHeight,
    @Nullable Long startHeight,
    @Nullable Long headHeight,
    @Nullable Long finalHeight,
    long addresses) {

  static final Commit NONE = new Commit(0, 0, null, null, null, null, 0);

  public static Commit newest(Database database) {
    String sql =
        """
        SELECT epoch, sequence, nullIf(height, -1) AS indexed_height, start_height, head_height,
            nullIf(final_height, -1) AS last_final, addresses
        FROM _commits ORDER BY sequence DESC LIMIT 1 SETTINGS max_threads = 1
        """;
    Row row = Iterables.getOnlyElement(database.rows(sql, Map.of()), null);
    return row == null
        ? NONE
        : new Commit(
            row.number("epoch"),
            row.number("sequence"),
            row.numberOrNull("indexed_height"),
            row.number("start_height"),
            row.number("head_height"),
            row.numberOrNull("last_final"),
            row.number("addresses"));
  }
}
