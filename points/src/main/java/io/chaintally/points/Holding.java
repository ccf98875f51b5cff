package io.chaintally.points;

import java.math.BigDecimal;
import java.util.List;

/**
 * An address's position in one source, and all that it has earned there.
 *
 * @param balance in whole tokens
 * @param earnings for itself, and for the account that it is linked to
 */
public record Holding(String address, BigDecimal balance, List<Earning> earnings) {
  /**
   * Sums over seconds, not days, since they are then exact decimals.
   *
   * @param held the balance
   * @param base the balance times the price and the multiplier
   * @param boost what boosts added to that
   */
  public record Earning(String account, BigDecimal held, BigDecimal base, BigDecimal boost) {
    Earning plus(Earning more) {
      return new Earning(account, held.add(more.held), base.add(more.base), boost.add(more.boost));
    }
  }
}
