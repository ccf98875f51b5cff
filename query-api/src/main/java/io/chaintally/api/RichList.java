package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.chaintally.schemas.Amounts;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One token's known holders after one block, largest first and then by address.
 *
 * <p>Each of their balances either still stands in the table in rank order, or was replaced by a
 * later change that tells what it was. So no list needs the token's history added up.
 */
public final class RichList {
  public record Entry(long rank, String address, BigInteger balance) {}

  /** So few holders are skipped by reading them. */
  private static final long SHALLOW = 2_000;

  /** Most pages end before this mark, so reading that far is tried before counting. */
  private static final int NEAR_MARK = 12;

  /** How many rows that attempt nets for each holder: batches leave pairs until they are merged. */
  private static final int NEAR_ROWS_PER_HOLDER = 40;

  /** For an older list, an attempt that fails would have read too many later changes. */
  private static final int NEAR_BLOCKS = 100;

  /** Versions opened by the list's frame, less the closed ones that a merge has made one row. */
  private static final String VERSIONS =
      """
      FROM _ranks
      PREWHERE since <= {frame:UInt64} AND NOT (opened AND until <= {position:UInt64})
      WHERE token = {token:String} AND %s
      """;

  private static final String STANDING = "SELECT inverse, address, since, until " + VERSIONS;

  /** A version has one opening row and at most one closing row, so they can be added up. */
  private static final String WEIGHT = "toInt8(opened) - (until <= {position:UInt64})";

  private static final String STANDING_COUNT = "SELECT sum(" + WEIGHT + ") AS count " + VERSIONS;

  private static final String AMOUNTS =
      "SELECT bitNot(inverse) AS amount, sum(weight) AS owners FROM (%s) GROUP BY inverse HAVING owners != 0";

  /**
   * Orphaned changes count too: what they replaced was restored as a new version. Without FINAL, a
   * batch that was sent twice can show twice.
   */
  private static final String REPLACED =
      """
      SELECT bitNot(ifNull(if(delta_sign < 0, balance + delta_size, toUInt256(balance - delta_size)), last_known)) AS inverse, address
      FROM _changes %s
      PREWHERE token = {token:String} AND height >= {height:UInt64}
          AND replaces BETWEEN 1 AND {frame:UInt64} AND sequence > {frame:UInt64} AND sequence <= {position:UInt64}
          AND %s
      SETTINGS use_skip_indexes_if_final_exact_mode = 0
      """;

  private final Reading reading;
  private final TokenInfo token;
  private final boolean past;
  private final boolean recent;

  /** The token, and the height and sequence of a frame after which it stood as this list shows. */
  private final Map<String, Object> moment;

  /** Takes a token with the totals of that height. Refuses one with no known balance. */
  public RichList(Reading reading, TokenInfo token, long height) {
    token.requireBalances("rich list");
    if (token.knownHolders() == 0 && !token.knowsEveryHolder()) {
      throw Problem.unanswerable(
          "No balance of %s is known. %s".formatted(token.id(), token.coverageReason()));
    }
    this.reading = reading;
    this.token = token;
    TokenRows rows = reading.database().tokens();
    Row last =
        height == reading.indexedHeight() || token.knownHolders() == 0
            ? null
            : rows.totalsAt(reading.commit(), token.id(), height);
    // Unless the token has changed since, the list is today's.
    past = last != null && last.number("sequence") != rows.lastChange(reading.commit(), token.id());
    recent = !past || reading.indexedHeight() - height <= NEAR_BLOCKS;
    moment =
        past && last != null
            ? Map.of(
                "token",
                token.id(),
                "height",
                last.number("height"),
                "frame",
                last.number("sequence"))
            : Map.of("token", token.id(), "frame", reading.commit().position());
  }

  /** Holders in rank order, after skipping some from the top or from the bottom. */
  public List<Entry> fromEnd(boolean bottom, long skipped, int limit) {
    long size = token.knownHolders();
    if (skipped >= size) {
      return List.of();
    }
    int count = (int) Math.min(limit, size - skipped);
    long above = bottom ? size - skipped - count : skipped;
    long below = size - above - count;
    return below < above
        ? read(above + 1, count, RankKey.BOTTOM, true, below)
        : read(above + 1, count, RankKey.TOP, false, above);
  }

  /**
   * Runs a query over all the balances.
   *
   * @param sql with %s for rows of an amount and its number of holders. Its own rows' holders must
   *     add up to all of them
   */
  public List<Row> summarise(String sql) {
    // FINAL doubles the work, and the count shows when it is needed.
    for (String repeats : List.of("", "FINAL")) {
      Map<String, Object> values = new HashMap<>(moment);
      String all = RankKey.TOP.downTo(RankKey.BOTTOM, values);
      String weighted =
          "SELECT inverse, %s AS weight %s".formatted(WEIGHT, VERSIONS.formatted(all));
      if (past) {
        weighted +=
            " UNION ALL SELECT inverse, 1 FROM (%s)".formatted(REPLACED.formatted(repeats, all));
      }
      List<Row> rows = reading.rows(sql.formatted(AMOUNTS.formatted(weighted)), values);
      if (rows.stream().mapToLong(row -> row.number("holders")).sum() == token.knownHolders()) {
        return rows;
      }
    }
    throw Problem.unavailable("The list changed while it was read. Try again.");
  }

  /** The holders just above or just below one, in rank order. */
  List<Entry> beside(Entry entry, boolean upwards, int limit) {
    if (entry.rank() < 1
        || entry.rank() > token.knownHolders()
        || entry.balance().signum() == 0
        || !Amounts.inRange(entry.balance())) {
      throw Cursor.invalid();
    }
    int count =
        (int) Math.min(limit, upwards ? entry.rank() - 1 : token.knownHolders() - entry.rank());
    return upwards
        ? read(
            entry.rank() - count, count, RankKey.above(entry.balance(), entry.address()), true, 0)
        : read(entry.rank() + 1, count, RankKey.below(entry.balance(), entry.address()), false, 0);
  }

  private List<Entry> read(
      long firstRank, int count, RankKey start, boolean upwards, long skipped) {
    List<Row> rows =
        count == 0
            ? List.of()
            : slice(Marks.read(reading, token.id(), start, upwards), skipped, count);
    if (rows.size() != count) {
      throw Problem.unavailable(
          "The list changed while it was read. Try again from its first page.");
    }
    List<Entry> entries = new ArrayList<>();
    for (Row row : upwards ? Lists.reverse(rows) : rows) {
      BigInteger balance = new BigInteger(requireNonNull(row.amount("amount")));
      entries.add(new Entry(firstRank + entries.size(), row.text("address"), balance));
    }
    return entries;
  }

  private List<Row> slice(Marks marks, long skipped, int count) {
    if (recent && skipped <= SHALLOW) {
      Map<String, Object> values = new HashMap<>(moment);
      int end = Math.min(NEAR_MARK, marks.keys().size() - 1);
      // With ties, so that no row is parted from the one that closes it.
      String nearest =
          "SELECT * FROM (%s) ORDER BY %s LIMIT %d WITH TIES SETTINGS optimize_read_in_order = 0"
              .formatted(
                  versions(marks, 0, 0, end, values),
                  marks.order(),
                  (skipped + count) * NEAR_ROWS_PER_HOLDER);
      List<Row> rows = net(nearest, values, marks, skipped, count);
      if (rows.size() == count) {
        return rows;
      }
    }
    return sliceByCounting(marks, skipped, count);
  }

  private List<Row> sliceByCounting(Marks marks, long skipped, int count) {
    Tally all = new Tally(marks.rowsBefore(), 0, (from, to) -> count(marks, from, to, past));
    Tally.Stretch start = skipped > SHALLOW ? all.around(skipped) : new Tally.Stretch(0, 0, 0);
    long offset = skipped - start.before();
    // The page ends no later than it would among the standing balances alone.
    Tally standing =
        past
            ? new Tally(
                marks.rowsBefore(), start.from(), (from, to) -> count(marks, from, to, false))
            : all;
    long first = past ? 0 : start.before();
    int end = standing.around(first + offset + count - 1).to();
    Map<String, Object> values = new HashMap<>(moment);
    String rows = versions(marks, start.from(), standing.around(first).from(), end, values);
    return net(rows, values, marks, offset, count);
  }

  /**
   * The query for the rows between two marks.
   *
   * @param firstStanding a mark before which no balance still stands
   */
  private String versions(
      Marks marks, int from, int firstStanding, int to, Map<String, Object> values) {
    String standing = STANDING.formatted(marks.between(firstStanding, to, values));
    return past
        ? "%s UNION ALL SELECT inverse, address, 0, 18446744073709551615 FROM (%s)"
            .formatted(standing, REPLACED.formatted("", marks.between(from, to, values)))
        : standing;
  }

  /** A page of the holders whose version no row closes. */
  private List<Row> net(
      String rows, Map<String, Object> values, Marks marks, long offset, int count) {
    return reading.rows(
        """
        SELECT address, bitNot(inverse) AS amount FROM (%s)
        GROUP BY inverse, address, since HAVING min(until) > {position:UInt64}
        ORDER BY %s LIMIT %d OFFSET %d
        """
            .formatted(rows, marks.order(), count, offset),
        values);
  }

  private long count(Marks marks, int from, int to, boolean withReplaced) {
    Map<String, Object> values = new HashMap<>(moment);
    String keys = marks.between(from, to, values);
    String sql = STANDING_COUNT.formatted(keys);
    if (withReplaced) {
      sql =
          "SELECT (%s) + (SELECT count() FROM (%s)) AS count"
              .formatted(sql, REPLACED.formatted("FINAL", keys));
    }
    return requireNonNull(reading.row(sql, values)).number("count");
  }
}
