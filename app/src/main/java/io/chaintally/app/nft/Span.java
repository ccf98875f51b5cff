package io.chaintally.app.nft;

import java.util.Map;

/**
 * The frames after one and up to another.
 *
 * @param height none of them has a lower one, which lets a query use its index
 */
record Span(long after, long height, long position) {
  static Span all(long position) {
    return new Span(0, 0, position);
  }

  /** A new epoch has no commit as old as that frame, and goes on from its first. */
  static Span between(Queries queries, long after, long position) {
    String sql =
        """
        SELECT final_height FROM _commits
        WHERE sequence <= greatest({after:UInt64}, (SELECT min(sequence) FROM _commits))
        ORDER BY sequence DESC LIMIT 1
        """;
    return new Span(
        after, queries.rows(sql, Map.of("after", after)).get(0).getLong(1) + 1, position);
  }

  Map<String, Object> parameters() {
    return Map.of("after", after, "height", height, "position", position);
  }
}
