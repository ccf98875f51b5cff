package io.chaintally.wallet.report;

import io.chaintally.wallet.ledger.Asset;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Optional;
import java.util.Set;

/** What assets were worth, in one currency. */
public interface Prices {
  /** For one whole token, on a UTC day. Empty if no price is known. */
  Optional<BigDecimal> of(Asset asset, LocalDate day);

  /** Names the days that will be asked for, so that they can be fetched together. */
  default void expect(String asset, Set<LocalDate> days) {}
}
