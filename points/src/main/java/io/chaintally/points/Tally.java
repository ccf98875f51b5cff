package io.chaintally.points;

import io.chaintally.points.programme.Programme;
import io.chaintally.schemas.Failure;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Each account's exact points so far, as sums over seconds. */
final class Tally {
  /**
   * An account takes about half of it, with its place in the Merkle tree. Indexing has the rest.
   */
  private static final long BYTES_PER_ACCOUNT = 1000;

  private final long room = Runtime.getRuntime().maxMemory() / BYTES_PER_ACCOUNT;
  private final Programme programme;
  private final Map<Referred, BigDecimal> referrals;
  private final Map<String, BigDecimal> totals = new HashMap<>();

  Tally(Programme programme, Map<Referred, BigDecimal> referrals) {
    this.programme = programme;
    this.referrals = new HashMap<>(referrals);
  }

  void add(String account, BigDecimal points) {
    totals.merge(account, points, BigDecimal::add);
    if (totals.size() + referrals.size() > room) {
      throw new Failure(
          "%s has more than the %d accounts and referrals that this process has memory for"
              .formatted(programme.name(), room),
          "Give it 1 GB for each million, as with CHAINTALLY_JAVA_OPTS=-Xmx8g");
    }
  }

  /** Takes what the referred account earned. */
  void refer(Referred referred, BigDecimal earned) {
    BigDecimal rate = programme.referralRates().get(referred.level() - 1);
    referrals.merge(referred, earned.multiply(rate), BigDecimal::add);
  }

  /** Adds the referrals and the corrections, and rounds. It empties the tally. */
  Result close(long until) {
    referrals.forEach((referred, points) -> add(referred.referrer(), points));
    List<Programme.Correction> corrections = new ArrayList<>();
    for (Programme.Correction each : programme.corrections()) {
      if (each.time() <= until) {
        String account = programme.accountOf(each.address(), each.time());
        corrections.add(
            new Programme.Correction(account, each.points(), each.reason(), each.time()));
        add(account, each.points().multiply(Days.SECONDS));
      }
    }
    List<Standing> standings = new ArrayList<>(totals.size());
    for (var rest = totals.entrySet().iterator(); rest.hasNext(); rest.remove()) {
      Map.Entry<String, BigDecimal> total = rest.next();
      BigDecimal points = Days.of(total.getValue(), programme.decimals());
      if (points.signum() > 0) {
        standings.add(new Standing(total.getKey(), points));
      }
    }
    standings.sort(Standing.ORDER);
    return new Result(standings, referrals, corrections);
  }
}
