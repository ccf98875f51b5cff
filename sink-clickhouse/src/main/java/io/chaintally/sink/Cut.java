package io.chaintally.sink;

import com.clickhouse.client.api.query.GenericRecord;
import io.chaintally.schemas.Voting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A final block, and the rows that were stored up to it.
 *
 * @param height -1 keeps nothing
 * @param position the last frame that is kept
 */
public record Cut(String chain, long startHeight, long height, long position) {
  public static final Cut NOTHING = new Cut("", 0, -1, 0);

  private static final List<String> FACTS =
      List.of(
          "_blocks",
          "_transactions",
          "_logs",
          "_transfers",
          "_changes",
          "_token_history",
          "_descriptions",
          "_memory",
          "_locked",
          "_voids",
          "_lookups",
          "_items");

  /**
   * The newest stored final block up to a height. While none is final, the first block counts as
   * final.
   *
   * @return null if no block is stored
   */
  static @Nullable Cut upTo(Database database, long wanted) {
    List<GenericRecord> status =
        database.query(
            "SELECT chain, start_height, ifNull(final_height, 0), sequence FROM status WHERE indexed_height IS NOT NULL");
    if (status.isEmpty()) {
      return null;
    }
    GenericRecord row = status.get(0);
    // The token scopes skip blocks.
    String kept =
        "SELECT max(height) FROM _blocks_at(position = %d) WHERE height <= %d"
            .formatted(row.getLong(4), Math.min(wanted, row.getLong(3)));
    long height = Math.max(row.getLong(2), database.query(kept).get(0).getLong(1));
    String sql =
        """
        SELECT least(%2$d, ifNull(minOrNull(sequence) - 1, %2$d)) FROM _blocks
        WHERE height > %1$d AND sequence > (SELECT sequence FROM _blocks_at(position = %2$d) WHERE height = %1$d)
        """
            .formatted(height, row.getLong(4));
    return new Cut(row.getString(1), row.getLong(2), height, database.query(sql).get(0).getLong(1));
  }

  /** Every table that is not rebuilt from others, with the condition for its rows that are kept. */
  Map<String, String> kept(boolean withStake) {
    Map<String, String> tables = new LinkedHashMap<>();
    FACTS.forEach(table -> tables.put(table, "sequence <= " + position));
    tables.put("_reverts", "reverted_by <= " + position);
    // An ev-node that prunes could not give these again.
    tables.put(SideSink.AVAILABILITY, "toInt64(height) <= " + height);
    if (withStake) {
      tables.put("_stake_rounds", "round <= " + lastRound());
      tables.put("_stake_by_round", "round <= " + lastRound());
      tables.put("_rewards_bases", "height <= " + height);
      // Before the rows that it vouches for, in case those are copied while they grow.
      tables.put("_stake_derived", "true");
      StakeDerivation.tables()
          .forEach(
              table -> tables.put(table, "round <= " + StakeDerivation.lastWholeBin(lastRound())));
    }
    return tables;
  }

  long lastRound() {
    return height + Voting.LAG;
  }
}
