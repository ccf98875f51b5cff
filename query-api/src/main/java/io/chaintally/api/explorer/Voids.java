package io.chaintally.api.explorer;

import com.google.common.collect.Lists;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Which rows of history belong to a voided transaction. Other chains are asked nothing.
 *
 * @param isReversal by height and hash
 */
record Voids(Map<List<Object>, Boolean> isReversal) {
  private static final String AT_HEIGHTS =
      "FROM _voids_at(position = {position:UInt64}) WHERE height IN {heights:Array(UInt64)}";

  /** For a finder of transactions, which binds the heights. */
  static String column(Reading reading) {
    return reading.network().format().hasVoiding()
        ? "toBool((height, hash) IN (SELECT height, hash %s)) AS voided".formatted(AT_HEIGHTS)
        : "false AS voided";
  }

  static Voids among(Reading reading, List<Row> transfers) {
    Map<List<Object>, Boolean> found = new HashMap<>();
    if (reading.network().format().hasVoiding()) {
      String heights = Lists.transform(transfers, row -> row.number("height")).toString();
      reading
          .rows(
              "SELECT height, hash AS tx_hash, reversal " + AT_HEIGHTS, Map.of("heights", heights))
          .forEach(row -> found.put(keyOf(row), row.flag("reversal")));
    }
    return new Voids(found);
  }

  boolean covers(Row transfer) {
    return isReversal.containsKey(keyOf(transfer));
  }

  boolean isReversal(Row transfer) {
    return isReversal.getOrDefault(keyOf(transfer), false);
  }

  private static List<Object> keyOf(Row row) {
    return List.of(row.number("height"), row.text("tx_hash"));
  }
}
