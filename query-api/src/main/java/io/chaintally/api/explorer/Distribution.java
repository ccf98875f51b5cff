package io.chaintally.api.explorer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.chaintally.api.Envelope;
import io.chaintally.api.Holders;
import io.chaintally.api.Parameters;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.Tokens;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a token's known balances are spread.
 *
 * @param holders null, like the supply and all shares, unless the coverage is complete
 */
record Distribution(
    @Nullable Long holders, @Nullable String supply, List<Top> top, List<Band> bands) {
  private static final List<Integer> TOPS = List.of(10, 100, 1000);

  private static final String NOW =
      "SELECT bitNot(inverse) AS amount FROM _ranks_at(position = {position:UInt64}) WHERE token = {token:String}";

  private static final String PAST =
      """
      SELECT assumeNotNull(last_balance) AS amount
      FROM _balances_at(token = {token:String}, height = {height:UInt64}, position = {position:UInt64})
      WHERE last_balance IS NOT NULL
      """;

  /** A sum in two halves cannot wrap around. */
  private static final String BANDS =
      """
      SELECT length(toString(amount)) AS digits, count() AS holders,
          sum(bitShiftRight(amount, 128)) AS high, sum(toUInt256(toUInt128(amount))) AS low
      FROM (%s) WHERE amount != 0 GROUP BY digits ORDER BY digits DESC
      """;

  /** The largest holders together. */
  record Top(long holders, String balance, @Nullable Double share) {}

  /** The holders whose balance is from min to max, both included. */
  record Band(String min, String max, long holders, String balance, @Nullable Double share) {}

  static Envelope get(Reading reading, Parameters request) {
    long height = reading.heightOf(request.at());
    TokenInfo token = Tokens.at(reading, requireNonNull(request.token()), height);
    List<BigInteger> largest =
        Holders.largestBalances(reading, token, height, Collections.max(TOPS));
    List<Top> top =
        TOPS.stream()
            .map(count -> Math.min(count, largest.size()))
            .distinct()
            .filter(count -> count > 0)
            .map(count -> top(largest.subList(0, count), token))
            .toList();
    List<Row> bands =
        reading.rows(
            BANDS.formatted(height == reading.indexedHeight() ? NOW : PAST),
            Map.of("token", token.id(), "height", height));
    return reading
        .answer(
            new Distribution(
                token.holders(),
                token.supply(),
                top,
                Lists.transform(bands, row -> band(row, token))))
        .with("height", height)
        .with("token", token);
  }

  private static Top top(List<BigInteger> balances, TokenInfo token) {
    BigInteger sum = balances.stream().reduce(BigInteger.ZERO, BigInteger::add);
    return new Top(balances.size(), sum.toString(), Holders.share(sum, token));
  }

  private static Band band(Row row, TokenInfo token) {
    BigInteger min = BigInteger.TEN.pow((int) row.number("digits") - 1);
    BigInteger sum =
        new BigInteger(requireNonNull(row.amount("high")))
            .shiftLeft(128)
            .add(new BigInteger(requireNonNull(row.amount("low"))));
    return new Band(
        min.toString(),
        min.multiply(BigInteger.TEN).subtract(BigInteger.ONE).toString(),
        row.number("holders"),
        sum.toString(),
        Holders.share(sum, token));
  }
}
