package io.chaintally.points.roster;

import java.time.Instant;

/**
 * One line of a roster's log.
 *
 * @param address empty in a seal
 * @param referrer empty except in a referral
 * @param since as it was asked for. It counts from the newest earlier seal, if that is later
 */
public record Entry(Kind kind, String address, String referrer, Instant since) {
  /** The names are stored. */
  public enum Kind {
    KYC,
    REFERRAL,
    KYC_REMOVED,
    REFERRAL_REMOVED,
    /** Points up to this time are published. */
    SEAL
  }

  /** Rounds up to a second, so that nothing counts from before its time. */
  public Entry {
    since = Instant.ofEpochSecond(since.getEpochSecond() + Integer.signum(since.getNano()));
  }

  public static Entry kyc(String address, Instant since) {
    return new Entry(Kind.KYC, address, "", since);
  }

  public static Entry referral(String address, String referrer, Instant since) {
    return new Entry(Kind.REFERRAL, address, referrer, since);
  }

  public static Entry kycRemoved(String address) {
    return new Entry(Kind.KYC_REMOVED, address, "", Instant.EPOCH);
  }

  public static Entry referralRemoved(String address) {
    return new Entry(Kind.REFERRAL_REMOVED, address, "", Instant.EPOCH);
  }

  static Entry seal(Instant end) {
    return new Entry(Kind.SEAL, "", "", end);
  }
}
