package io.chaintally.points;

import static java.math.BigDecimal.ZERO;

import io.chaintally.points.programme.Programme;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

/**
 * A programme's points up to some time.
 *
 * @param standings in the order of rank
 * @param referrals exact, as sums over seconds
 * @param corrections those that count, each with the account that it went to
 */
public record Result(
    List<Standing> standings,
    Map<Referred, BigDecimal> referrals,
    List<Programme.Correction> corrections) {
  public BigDecimal total() {
    return standings.stream().map(Standing::points).reduce(ZERO, BigDecimal::add);
  }
}
