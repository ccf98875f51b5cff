package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keys that divide a rich list from a start to one of its ends, taken from the primary index of the
 * table in rank order. They decide only how much is read, never what is found.
 *
 * @param rowsBefore about how many stored rows lie between the start and each key
 */
record Marks(List<RankKey> keys, List<Long> rowsBefore, boolean upwards) {
  /** The table's index_granularity. */
  private static final long ROWS_PER_ENTRY = 1024;

  /** Every eighth entry nearby, and further off 128 for each doubling of the distance. */
  private static final String SQL =
      """
      SELECT inverse, address, number
      FROM (SELECT inverse, address, row_number() OVER (ORDER BY inverse %1$s, address %1$s) AS number
            FROM mergeTreeIndex(currentDatabase(), _ranks) WHERE token = {token:String} AND %2$s)
      WHERE number %% greatest(8, intDiv(roundToExp2(number), 128)) = 0
      ORDER BY number
      """;

  static Marks read(Reading reading, String token, RankKey start, boolean upwards) {
    Map<String, Object> values = new HashMap<>(Map.of("token", token));
    String ahead =
        upwards ? RankKey.TOP.downTo(start, values) : start.downTo(RankKey.BOTTOM, values);
    List<RankKey> keys = new ArrayList<>(List.of(start));
    List<Long> rowsBefore = new ArrayList<>(List.of(0L));
    for (Row row : reading.rows(SQL.formatted(upwards ? "DESC" : "ASC", ahead), values)) {
      keys.add(
          new RankKey(new BigInteger(requireNonNull(row.amount("inverse"))), row.text("address")));
      rowsBefore.add(row.number("number") * ROWS_PER_ENTRY);
    }
    keys.add(upwards ? RankKey.TOP : RankKey.BOTTOM);
    rowsBefore.add(rowsBefore.get(rowsBefore.size() - 1) + ROWS_PER_ENTRY);
    for (int i = 1; i < keys.size() - 1; i++) {
      BigInteger inverse = keys.get(i).inverse();
      if (!inverse.equals(keys.get(i - 1).inverse())
          && !inverse.equals(keys.get(i + 1).inverse())) {
        keys.set(i, new RankKey(inverse, ""));
      }
    }
    return new Marks(keys, rowsBefore, upwards);
  }

  /** The SQL order that leads away from the start. */
  String order() {
    return upwards ? "inverse DESC, address DESC" : "inverse, address";
  }

  /** The SQL condition for the keys between two marks, with its values bound. */
  String between(int from, int to, Map<String, Object> values) {
    return keys.get(upwards ? to : from).downTo(keys.get(upwards ? from : to), values);
  }
}
