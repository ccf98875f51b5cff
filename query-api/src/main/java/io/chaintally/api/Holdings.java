package io.chaintally.api;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a page of one address's amounts, in the order of the tokens' ids. */
final class Holdings {
  /**
   * @param amount null if it is not known
   */
  record Held(String token, @Nullable String amount) {}

  /** The address's rows of current state: one for each token that it ever moved. */
  private static final String EVER_MOVED =
      """
      _holdings_at(position = {position:UInt64})
      WHERE address = {address:String} AND ({token:String} = '' OR token = {token:String})
      """;

  /** Without FINAL and the view, which would each cost as much as the look-up itself. */
  private static final String CURRENT =
      """
      SELECT address, token, any(balance) AS amount FROM _holdings
      PREWHERE address IN %1$s
      WHERE since <= {position:UInt64} AND %2$s
      GROUP BY address, token, since
      HAVING min(until) > {position:UInt64} AND (amount IS NULL OR amount != 0 OR token = {always:String})
      ORDER BY token %3$s LIMIT %4$d BY address
      SETTINGS use_skip_indexes = 0, use_query_condition_cache = 0, max_threads = 1, local_filesystem_read_method = 'pread'
      """;

  private static final String CHANGES =
      """
      _changes_at(position = {position:UInt64})
      WHERE token IN (SELECT token FROM %s) AND address = {address:String}
      """
          .formatted(EVER_MOVED);

  /**
   * The changes up to the height, and as the oldest value what a partial token's first change
   * started from. Not a coin's zero: some nodes show that for a new contract that held coins.
   */
  private static final String PAST_VALUES =
      """
      SELECT token, balance AS value, {position:Int64} - toInt64(sequence) AS age
      FROM %1$s AND height <= {height:Int64}
      UNION ALL
      SELECT token, if(first.2 < 0, first.1 + first.3, toUInt256(first.1 - first.3)) AS opening,
          9223372036854775806
      FROM (SELECT token, argMin((balance, delta_sign, delta_size), sequence) AS first
            FROM %1$s GROUP BY token)
      WHERE opening IS NOT NULL AND (opening != 0 OR token != 'native')
          AND token IN (SELECT token FROM _tokens_at(position = {position:UInt64})
                        WHERE token IN (SELECT token FROM %2$s) AND coverage = 'partial')
      """
          .formatted(CHANGES, EVER_MOVED);

  private static final String PAST =
      """
      SELECT token, argMin(tuple(value), age).1 AS amount FROM (%1$s) WHERE %2$s
      GROUP BY token
      HAVING amount IS NULL OR amount != 0 OR token = {always:String}
      ORDER BY token %3$s LIMIT %4$d
      """;

  private Holdings() {}

  /**
   * Zero amounts are left out, unless the request names their token.
   *
   * @param always what the address holds of one token if it never moved that
   */
  static Window<Held> read(Reading reading, Parameters request, long height, Held always) {
    Cursor cursor = request.cursor();
    if (cursor != null && cursor.key().size() != 1) {
      throw Cursor.invalid();
    }
    String beyond = cursor == null ? "" : cursor.key().get(0);
    boolean backwards = cursor != null && cursor.backwards();
    Comparator<String> order = backwards ? Comparator.reverseOrder() : Comparator.naturalOrder();

    List<Held> found = new ArrayList<>();
    for (Row row : rows(reading, request, height, always.token(), beyond, backwards)) {
      found.add(new Held(row.text("token"), row.amount("amount")));
    }
    if (order.compare(always.token(), beyond) > 0
        && found.stream().noneMatch(held -> held.token().equals(always.token()))) {
      found.add(always);
      found.sort(Comparator.comparing(Held::token, order));
    }
    if (request.token() == null) {
      found.removeIf(held -> "0".equals(held.amount()));
    }
    return Window.of(request, found, held -> List.of(held.token()));
  }

  private static List<Row> rows(
      Reading reading,
      Parameters request,
      long height,
      String always,
      String beyond,
      boolean backwards) {
    String only = request.token();
    Map<String, Object> values = new HashMap<>(Map.of("always", always, "beyond", beyond));
    values.put("position", reading.commit().position());
    String tokens = backwards ? "token < {beyond:String}" : "token > {beyond:String}";
    tokens += only == null ? "" : " AND token = {always:String}";
    String order = backwards ? "DESC" : "ASC";
    // One tells whether more follow, and one may be a zero that is dropped.
    int limit = request.limit() + 2;
    if (height == reading.indexedHeight()) {
      String sql = CURRENT.formatted(Database.KEYS, tokens, order, limit);
      return reading.database().lookUp("address", List.of(request.address()), sql, values);
    }
    values.putAll(
        Map.of("address", request.address(), "token", Strings.nullToEmpty(only), "height", height));
    return reading.rows(PAST.formatted(PAST_VALUES, tokens, order, limit), values);
  }
}
