package io.chaintally.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What a chain is asked about: the values of the words in capitals in a route. */
record Subjects(Map<String, String> values) {
  private static final Pattern WORD = Pattern.compile("\\b[A-Z]{4,}\\b");

  /** A query may use the words before it. One that finds nothing leaves its word without value. */
  private static final ImmutableMap<String, String> QUERIES =
      ImmutableMap.<String, String>builder()
          .put("TIME", "SELECT formatDateTime(time, '%FT%TZ') FROM blocks WHERE height = $HEIGHT")
          .put("BLOCK", "SELECT hash FROM blocks WHERE height = $HEIGHT")
          .put("TOKEN", busiestToken("erc20"))
          .put("MIDDLE", "SELECT intDiv(known_holders, 2) FROM tokens WHERE token = '$TOKEN'")
          .put(
              "HASH",
              commonest("tx_hash", "transfers WHERE height BETWEEN $HEIGHT AND $HEIGHT + 200"))
          .put(
              "HOLDER",
              commonest("to_address", "transfers WHERE to_address != '0x' || repeat('0', 40)"))
          .put("PARTY", commonest("to_address", "transactions WHERE to_address IS NOT NULL"))
          // Each row of its first page lies in another place, which is the costliest to read.
          .put(
              "SCATTERED",
              "SELECT from_address FROM transactions GROUP BY 1 ORDER BY abs(count() - 60), 1 LIMIT 1")
          .put(
              "TOPIC",
              commonest(
                  "topic0",
                  "logs WHERE address = '$TOKEN' AND height <= $HEIGHT AND topic0 IS NOT NULL"))
          .put("COLLECTION", busiestToken("erc721"))
          .put("ITEM", commonest("item_id", "transfers WHERE token = '$COLLECTION'"))
          .buildOrThrow();

  static Subjects of(Running chaintally, long head) throws IOException, InterruptedException {
    Map<String, String> values = new HashMap<>();
    values.put("HEIGHT", Long.toString(head / 2));
    for (Map.Entry<String, String> query : QUERIES.entrySet()) {
      String sql = query.getValue();
      for (Map.Entry<String, String> known : values.entrySet()) {
        sql = sql.replace("$" + known.getKey(), known.getValue());
      }
      List<String> rows = chaintally.sql(sql);
      checkState(!rows.toString().contains("DB::Exception"), "%s gave %s", sql, rows);
      rows.forEach(row -> values.put(query.getKey(), row));
    }
    return new Subjects(values);
  }

  boolean canFill(String text) {
    return WORD.matcher(text).results().allMatch(word -> values.containsKey(word.group()));
  }

  String fill(String text) {
    return WORD.matcher(text).replaceAll(word -> values.get(word.group()));
  }

  private static String busiestToken(String standard) {
    return "SELECT token FROM tokens WHERE standard = '%s' AND coverage = 'complete' ORDER BY transfers DESC, token LIMIT 1"
        .formatted(standard);
  }

  private static String commonest(String column, String rows) {
    return "SELECT %s FROM %s GROUP BY 1 ORDER BY count() DESC, 1 LIMIT 1".formatted(column, rows);
  }
}
