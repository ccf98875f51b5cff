package io.chaintally.wallet.ledger;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A coin or a token.
 *
 * @param symbol as the chain has it, so anyone can copy it
 */
public record Asset(String id, @Nullable String symbol, @Nullable Integer decimals) {
  /** In whole tokens. Null if the decimals are not known. */
  public @Nullable BigDecimal whole(@Nullable BigInteger amount) {
    return amount == null || decimals == null ? null : new BigDecimal(amount, decimals);
  }
}
