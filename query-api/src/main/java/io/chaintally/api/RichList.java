package io.chaintally.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import io.chaintally.schemas.Amounts;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One token's known holders after one block, largest first and then by address.
 *
 * @param position where the table in rank order holds this list, or null if it must be worked out
 *     from the token's changes
 */
record RichList(Reading reading, TokenInfo token, long height, @Nullable Long position) {
  record Entry(long rank, String address, BigInteger balance) {}

  /** Deeper than this, skipping from the top with FINAL beats resolving versions row by row. */
  private static final int SHALLOW = 20_000;

  private static final String BEYOND =
      """
      (inverse %1$s bitNot({balance:UInt256})
       OR (inverse = bitNot({balance:UInt256}) AND address %1$s {address:String}))
      """;

  private static final String FROM_CHANGES =
      """
      SELECT address, bitNot(assumeNotNull(last_balance)) AS inverse
      FROM _balances_at(token = {token:String}, height = {height:UInt64}, position = {position:UInt64})
      WHERE last_balance IS NOT NULL
      """;

  private static final String RANKED =
      "token = {token:String} AND inverse < bitNot(toUInt256(0)) AND since <= {position:UInt64}";

  /** Holders in rank order, after skipping some from the top or from the bottom. */
  List<Entry> fromEnd(boolean bottom, long skipped, int limit) {
    long size = token.knownHolders();
    if (skipped >= size) {
      return List.of();
    }
    int count = (int) Math.min(limit, size - skipped);
    long above = bottom ? size - skipped - count : skipped;
    long below = size - above - count;
    boolean upwards = below < above && (below <= SHALLOW || position == null);
    return read(above + 1, count, upwards, upwards ? below : above, "true", new HashMap<>());
  }

  /** The holders just above or just below one, in rank order. */
  List<Entry> beside(Entry entry, boolean upwards, int limit) {
    if (entry.rank() < 1
        || entry.rank() > token.knownHolders()
        || !Amounts.inRange(entry.balance())) {
      throw Cursor.invalid();
    }
    int count =
        (int) Math.min(limit, upwards ? entry.rank() - 1 : token.knownHolders() - entry.rank());
    return read(
        upwards ? entry.rank() - count : entry.rank() + 1,
        count,
        upwards,
        0,
        BEYOND.formatted(upwards ? "<" : ">"),
        new HashMap<>(Map.of("balance", entry.balance().toString(), "address", entry.address())));
  }

  private List<Entry> read(
      long firstRank,
      int count,
      boolean upwards,
      long offset,
      String condition,
      Map<String, Object> values) {
    values.put("token", token.id());
    values.put("height", height);
    values.put("position", requireNonNullElse(position, reading.commit().position()));
    String order = upwards ? "DESC" : "ASC";
    String slice = "LIMIT %d OFFSET %d".formatted(count, offset);
    String select = "SELECT address, bitNot(inverse) AS balance FROM ";
    List<Row> rows;
    if (position == null) {
      rows =
          reading.rows(
              select
                  + "(%s) WHERE %s ORDER BY inverse %s, address %3$s %s"
                      .formatted(FROM_CHANGES, condition, order, slice),
              values);
    } else if (offset > SHALLOW) {
      rows =
          reading.rows(
              select
                  + "_ranks_at(position = {position:UInt64}) WHERE %s ORDER BY token, inverse, address %s"
                      .formatted(RANKED, slice),
              values);
    } else {
      // Closed versions lie among the live ones. Read a few times too many rows, or more if need
      // be.
      long depth = 4 * (offset + count) + 1024;
      long lastTry = depth << 24;
      do {
        rows = reading.rows(select + liveVersions(condition, order, depth) + slice, values);
        depth *= 16;
      } while (rows.size() < count && depth <= lastTry);
    }
    if (rows.size() != count) {
      throw Problem.unavailable(
          "The list changed while it was read. Try again from its first page.");
    }
    List<Entry> entries = new ArrayList<>();
    for (Row row : upwards ? Lists.reverse(rows) : rows) {
      BigInteger balance = new BigInteger(requireNonNull(row.amount("balance")));
      entries.add(new Entry(firstRank + entries.size(), row.text("address"), balance));
    }
    return entries;
  }

  /** Without FINAL, which cannot read backwards. The sort puts a version's closing row first. */
  private static String liveVersions(String condition, String order, long depth) {
    return """
        (SELECT * FROM
           (SELECT address, inverse, since, until FROM _ranks WHERE %1$s AND %2$s
            ORDER BY token %3$s, inverse %3$s, address %3$s, since %3$s, until LIMIT %4$d)
         ORDER BY until LIMIT 1 BY inverse, address, since)
        WHERE until > {position:UInt64}
        ORDER BY inverse %3$s, address %3$s
        """
        .formatted(RANKED, condition, order, depth);
  }
}
