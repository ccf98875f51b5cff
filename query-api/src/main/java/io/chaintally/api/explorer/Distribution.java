package io.chaintally.api.explorer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.chaintally.api.Envelope;
import io.chaintally.api.Holders;
import io.chaintally.api.Parameters;
import io.chaintally.api.Reading;
import io.chaintally.api.RichList;
import io.chaintally.api.Row;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.Tokens;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a token's known balances are spread.
 *
 * @param holders null, like the supply and all shares, unless the coverage is complete
 */
public record Distribution(
    @Nullable Long holders, @Nullable String supply, List<Top> top, List<Band> bands) {
  private static final List<Integer> TOPS = List.of(10, 100, 1000);

  /** A sum in two halves cannot wrap around. */
  private static final String BANDS =
      """
      SELECT length(toString(amount)) AS digits, sum(owners) AS holders,
          sum(toInt256(bitShiftRight(amount, 128)) * owners) AS high, sum(toInt256(toUInt128(amount)) * owners) AS low,
          arrayMap(each -> toString(bitNot(each)),
              groupArraySortedArray(%1$d)(arrayWithConstant(least(owners, %1$d), bitNot(amount)))) AS largest
      FROM (%%s) GROUP BY digits ORDER BY digits DESC
      """;

  /** The largest holders together. */
  public record Top(long holders, String balance, @Nullable Double share) {}

  /** The holders whose balance is from min to max, both included. */
  public record Band(
      String min, String max, long holders, String balance, @Nullable Double share) {}

  static Envelope get(Reading reading, Parameters request) {
    long height = reading.heightOf(request.at());
    TokenInfo token = Tokens.at(reading, requireNonNull(request.token()), height);
    int most = Collections.max(TOPS);
    List<Row> bands = new RichList(reading, token, height).summarise(BANDS.formatted(most));
    List<BigInteger> largest =
        bands.stream()
            .flatMap(band -> band.texts("largest").stream())
            .limit(most)
            .map(BigInteger::new)
            .toList();
    List<Top> top =
        TOPS.stream()
            .map(count -> Math.min(count, largest.size()))
            .distinct()
            .filter(count -> count > 0)
            .map(count -> top(largest.subList(0, count), token))
            .toList();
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
