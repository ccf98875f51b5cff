package io.chaintally.api.explorer;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import java.util.List;
import java.util.Map;

/** Where transactions spend outputs, an address is party to those that spend or make its own. */
final class Outputs {
  /** A condition for a finder of transactions, which binds the heights. */
  static final String OF_OWNER =
      """
      (height, hash) IN (
          SELECT height, tx_hash FROM _transfers_at(position = {position:UInt64})
          WHERE height IN {heights:Array(UInt64)}
              AND (from_address = {address:String} OR to_address = {address:String}))
      """;

  static final String COUNT =
      """
      SELECT sum(parties) AS transactions FROM (
          SELECT DISTINCT height, detail, parties FROM _lookups_at(position = {position:UInt64})
          WHERE key = {HOLDER:UInt64} AND rest = {rest:Int32})
      """;

  private static final String CHANGES =
      """
      SELECT height, tx_hash, count(input_index) AS known_inputs,
          toString(sumIf(toInt256(amount), token = 'native' AND to_address = {address:String})
              - sumIf(toInt256(amount), token = 'native' AND from_address = {address:String})) AS change
      FROM _transfers_at(position = {position:UInt64})
      WHERE height IN {heights:Array(UInt64)} AND has(splitByChar(',', {hashes:String}), tx_hash)
      GROUP BY height, tx_hash
      """;

  private Outputs() {}

  /** An input that is not known may be the address's own, and then the change is not known. */
  static List<TransactionInfo> withChanges(Reading reading, String address, List<Row> rows) {
    Map<String, Object> values =
        Map.of(
            "address", address,
            "heights", Lists.transform(rows, row -> row.number("height")).toString(),
            "hashes", String.join(",", Lists.transform(rows, row -> row.text("hash"))));
    Map<String, Row> sums =
        Maps.uniqueIndex(
            reading.rows(CHANGES, values), sum -> sum.number("height") + " " + sum.text("tx_hash"));
    return rows.stream()
        .map(
            row -> {
              Row sum = sums.get(row.number("height") + " " + row.text("hash"));
              boolean isKnown =
                  sum != null
                      && Long.valueOf(sum.number("known_inputs"))
                          .equals(row.numberOrNull("inputs"));
              return TransactionInfo.of(
                  row, false, sum != null && isKnown ? sum.text("change") : null);
            })
        .toList();
  }
}
