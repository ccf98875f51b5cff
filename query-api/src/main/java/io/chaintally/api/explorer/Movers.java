package io.chaintally.api.explorer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.chaintally.api.Database;
import io.chaintally.api.Envelope;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.Tokens;
import io.chaintally.chains.Moment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Whose balance of a token rose and fell the most between two blocks.
 *
 * @param unknown how many addresses moved by an amount that is not known
 */
public record Movers(List<Mover> gainers, List<Mover> losers, long unknown) {
  static final int DEFAULT_BLOCKS = 1000;
  static final int DEFAULT_LIMIT = 10;
  static final int MAX_LIMIT = 1000;

  /** Below 2^224, no number of changes can make a sum wrap around. */
  private static final String SQL =
      """
      SELECT direction, count() AS addresses,
          arrayMap(each -> each.2, groupArraySorted(%d)((-change * direction, address)) AS ranked) AS largest,
          arrayMap(each -> toString(-each.1 * direction), ranked) AS changes
      FROM (SELECT address, sum(toInt256(assumeNotNull(delta_size)) * delta_sign) AS change,
                if(max(ifNull(delta_size >= bitShiftLeft(toUInt256(1), 224), true)), 0, if(change < 0, -1, 1)) AS direction
            FROM _changes_at(position = {position:UInt64})
            WHERE token = {token:String} AND height > {first:UInt64} AND height <= {last:UInt64}
            GROUP BY address HAVING change != 0 OR direction = 0)
      GROUP BY direction
      SETTINGS use_skip_indexes_if_final_exact_mode = 0
      """;

  private static final String BALANCES =
      """
      SELECT address, argMax(tuple(balance), sequence).1 AS last_balance
      FROM _changes_at(position = {position:UInt64})
      WHERE token = {token:String} AND address IN %s AND height > {first:UInt64} AND height <= {last:UInt64}
      GROUP BY address
      """
          .formatted(Database.KEYS);

  /**
   * One address.
   *
   * @param before null, like after, if the balance is not known
   */
  public record Mover(
      String address, String change, @Nullable String before, @Nullable String after) {}

  static Envelope get(Reading reading, Parameters request) {
    long limit = request.number("limit", 1, MAX_LIMIT, DEFAULT_LIMIT);
    long last = reading.heightOf(request.parsed("last", Moment::parse));
    Moment from = request.parsed("first", Moment::parse);
    long first =
        from == null
            ? Math.max(requireNonNull(reading.commit().startHeight()), last - DEFAULT_BLOCKS)
            : reading.heightOf(from);
    if (first > last) {
      throw Problem.badParameter("first", "it must not lie after last");
    }
    TokenInfo token = Tokens.at(reading, requireNonNull(request.token()), last);
    token.requireBalances("history");
    Map<String, Object> range =
        Map.of(
            "token",
            token.id(),
            "first",
            first,
            "last",
            last,
            "position",
            reading.commit().position());
    Map<Long, Row> sides =
        Maps.uniqueIndex(reading.rows(SQL.formatted(limit), range), row -> row.number("direction"));
    Row unknown = sides.get(0L);
    List<Mover> movers = movers(reading, Maps.filterKeys(sides, side -> side != 0).values(), range);
    Map<Boolean, List<Mover>> byLoss =
        movers.stream().collect(Collectors.groupingBy(mover -> mover.change().startsWith("-")));
    return reading
        .answer(
            new Movers(
                byLoss.getOrDefault(false, List.of()),
                byLoss.getOrDefault(true, List.of()),
                unknown == null ? 0 : unknown.number("addresses")))
        .with("first", first)
        .with("last", last)
        .with("token", token);
  }

  /** Only these few need their balances read. */
  private static List<Mover> movers(
      Reading reading, Collection<Row> sides, Map<String, Object> range) {
    Map<String, String> changes = new LinkedHashMap<>();
    for (Row side : sides) {
      Streams.forEachPair(
          side.texts("largest").stream(), side.texts("changes").stream(), changes::put);
    }
    List<Mover> movers = new ArrayList<>();
    for (Row row : reading.database().lookUp("address", changes.keySet(), BALANCES, range)) {
      String change = requireNonNull(changes.get(row.text("address")));
      String after = row.amount("last_balance");
      String before =
          after == null ? null : new BigInteger(after).subtract(new BigInteger(change)).toString();
      movers.add(new Mover(row.text("address"), change, before, after));
    }
    return movers;
  }
}
