package io.chaintally.ingest.cosmos;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.chaintally.chains.cosmos.CosmosFormat;
import io.chaintally.schemas.Amounts;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An amount of a denom. */
record Coin(String denom, BigInteger amount) {
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final int MAX_DIGITS = 78;
  private static final Splitter COMMAS = Splitter.on(',').trimResults().omitEmptyStrings();

  /** A list such as {@code 5uatom,7ibc/27A}, without its zeros. Null if it is no such list. */
  static @Nullable List<Coin> parseAll(String text) {
    List<Coin> coins = new ArrayList<>(1);
    for (String part : COMMAS.split(text)) {
      int digits = DIGIT.negate().indexIn(part);
      BigInteger amount = amount(digits < 0 ? part : part.substring(0, digits));
      if (amount != null && amount.signum() == 0) {
        continue;
      }
      if (amount == null || digits < 0 || !CosmosFormat.isDenom(part.substring(digits))) {
        return null;
      }
      coins.add(new Coin(part.substring(digits), amount));
    }
    return coins;
  }

  /** Null unless it is a whole number from 0 to 2^256-1. */
  static @Nullable BigInteger amount(String digits) {
    if (digits.isEmpty() || digits.length() > MAX_DIGITS || !DIGIT.matchesAllOf(digits)) {
      return null;
    }
    BigInteger amount = new BigInteger(digits);
    return Amounts.inRange(amount) ? amount : null;
  }
}
