package io.chaintally.wallet.report;

import io.chaintally.wallet.ledger.Asset;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * An amount with its price.
 *
 * @param amount in base units, or null if it is not known
 */
public record Worth(Asset asset, @Nullable BigInteger amount, @Nullable BigDecimal price) {
  static Worth on(LocalDate day, Asset asset, @Nullable BigInteger amount, Prices prices) {
    return new Worth(asset, amount, prices.of(asset, day).orElse(null));
  }

  static LocalDate dayOf(long time) {
    return LocalDate.ofInstant(Instant.ofEpochSecond(time), ZoneOffset.UTC);
  }

  public @Nullable BigDecimal whole() {
    return asset.whole(amount);
  }

  /** Exact. Null, and never zero, if the price or the amount is not known. */
  public @Nullable BigDecimal value() {
    BigDecimal whole = whole();
    return whole == null || price == null ? null : whole.multiply(price);
  }
}
