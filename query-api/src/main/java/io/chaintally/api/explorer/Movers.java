package io.chaintally.api.explorer;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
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
import java.util.List;
import java.util.Map;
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
          arrayMap(each -> each.2, groupArraySorted(%d)((-change * direction, address, after)) AS ranked) AS largest,
          arrayMap(each -> toString(-each.1 * direction), ranked) AS changes,
          arrayMap(each -> ifNull(toString(each.3), ''), ranked) AS balances
      FROM (SELECT address, sum(toInt256(assumeNotNull(delta_size)) * delta_sign) AS change,
                if(argMax(isNull(balance), sequence), NULL, argMax(assumeNotNull(balance), sequence)) AS after,
                if(max(ifNull(delta_size >= bitShiftLeft(toUInt256(1), 224), true)), 0, if(change < 0, -1, 1)) AS direction
            FROM _changes FINAL
            PREWHERE token = {token:String} AND height > {first:UInt64} AND height <= {last:UInt64}
                AND sequence <= {position:UInt64}
                AND sequence NOT IN (SELECT sequence FROM _reverts WHERE reverted_by <= {position:UInt64})
            GROUP BY address HAVING change != 0 OR direction = 0)
      GROUP BY direction
      SETTINGS use_skip_indexes_if_final_exact_mode = 0
      """;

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
    Map<String, Object> range = Map.of("token", token.id(), "first", first, "last", last);
    Map<Long, Row> sides =
        Maps.uniqueIndex(reading.rows(SQL.formatted(limit), range), row -> row.number("direction"));
    Row unknown = sides.get(0L);
    if (unknown != null && reading.network().format().hasOutputs()) {
      // The owner of an unknown input has no row in that block, so any sum may lack a part.
      throw Problem.unanswerable(
          "Some of these blocks spend outputs that are not known, which could be anyone's. Ask for other blocks.");
    }
    return reading
        .answer(
            new Movers(
                movers(sides.get(1L)),
                movers(sides.get(-1L)),
                unknown == null ? 0 : unknown.number("addresses")))
        .with("first", first)
        .with("last", last)
        .with("token", token);
  }

  private static List<Mover> movers(@Nullable Row side) {
    if (side == null) {
      return List.of();
    }
    List<String> addresses = side.texts("largest");
    List<String> changes = side.texts("changes");
    List<String> balances = side.texts("balances");
    List<Mover> movers = new ArrayList<>();
    for (int i = 0; i < addresses.size(); i++) {
      String after = Strings.emptyToNull(balances.get(i));
      String before =
          after == null
              ? null
              : new BigInteger(after).subtract(new BigInteger(changes.get(i))).toString();
      movers.add(new Mover(addresses.get(i), changes.get(i), before, after));
    }
    return movers;
  }
}
