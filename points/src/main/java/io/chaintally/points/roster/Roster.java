package io.chaintally.points.roster;

import com.google.common.collect.Maps;
import java.time.Instant;
import java.util.Map;

/**
 * A programme's KYC and referrals at one moment. Addresses are canonical, times are whole seconds,
 * and no address is its own referrer at any remove.
 *
 * @param kyc since when each address counts as having passed
 * @param referrals by the address that was referred
 */
public record Roster(Map<String, Instant> kyc, Map<String, Referral> referrals) {
  public static final Roster EMPTY = new Roster(Map.of(), Map.of());

  /** Who referred an address, and from when that counts. */
  public record Referral(String referrer, Instant since) {}

  public Roster {
    kyc = Map.copyOf(kyc);
    referrals = Map.copyOf(referrals);
  }

  /** The entries that bear on the points earned before a time. */
  public Roster before(Instant end) {
    return new Roster(
        Maps.filterValues(kyc, since -> since.isBefore(end)),
        Maps.filterValues(referrals, referral -> referral.since().isBefore(end)));
  }
}
