package io.chaintally.points.roster;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.chaintally.points.roster.Roster.Referral;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A roster as its entries build it up, and the rules that each must keep. */
final class Rules {
  enum Effect {
    NONE,
    APPLIED,
    /** It counts from the seal, which is later than its own time. */
    POSTPONED
  }

  private final Map<String, Instant> kyc = new HashMap<>();
  private final Map<String, Referral> referrals = new HashMap<>();
  private final Multiset<String> referrers = HashMultiset.create();
  private Instant sealed = Instant.EPOCH;

  Roster roster() {
    return new Roster(kyc, referrals);
  }

  Instant sealed() {
    return sealed;
  }

  @Nullable Instant kycOf(String address) {
    return kyc.get(address);
  }

  @Nullable Referral referralOf(String address) {
    return referrals.get(address);
  }

  /**
   * Changes nothing if it throws.
   *
   * @param index for the {@link Refusal}
   */
  Effect apply(Entry entry, int index) {
    String address = entry.address();
    boolean isEarly = entry.since().isBefore(sealed);
    Instant since = isEarly ? sealed : entry.since();
    Effect added = isEarly ? Effect.POSTPONED : Effect.APPLIED;
    return switch (entry.kind()) {
      case KYC -> kyc.putIfAbsent(address, since) == null ? added : Effect.NONE;
      case REFERRAL ->
          refer(address, new Referral(entry.referrer(), since), index) ? added : Effect.NONE;
      case KYC_REMOVED -> {
        requireRemovable("KYC", address, kyc.get(address), index);
        kyc.remove(address);
        yield Effect.APPLIED;
      }
      case REFERRAL_REMOVED -> {
        Referral referral = referrals.get(address);
        requireRemovable("referrer", address, referral == null ? null : referral.since(), index);
        referrers.remove(requireNonNull(referrals.remove(address)).referrer());
        yield Effect.APPLIED;
      }
      case SEAL -> {
        Effect effect = since.equals(sealed) ? Effect.NONE : Effect.APPLIED;
        sealed = since;
        yield effect;
      }
    };
  }

  private boolean refer(String address, Referral referral, int index) {
    String referrer = referral.referrer();
    if (address.equals(referrer)) {
      throw new Refusal(index, address + " cannot refer itself", "Name another referrer");
    }
    Referral earlier = referrals.get(address);
    if (earlier != null && !earlier.referrer().equals(referrer)) {
      throw new Refusal(
          index,
          "%s already has the referrer %s".formatted(address, earlier.referrer()),
          "Leave out the second one");
    }
    if (earlier != null) {
      return false;
    }
    // Most addresses have referred nobody yet, and a long line is then not walked for each.
    if (referrers.contains(address) && descends(referrer, address)) {
      throw new Refusal(
          index,
          "%s cannot refer %s, whose referrals brought it in".formatted(referrer, address),
          "Leave out the referral that closes the cycle");
    }
    referrals.put(address, referral);
    referrers.add(referrer);
    return true;
  }

  private boolean descends(String address, String ancestor) {
    Referral above = referrals.get(address);
    while (above != null && !above.referrer().equals(ancestor)) {
      above = referrals.get(above.referrer());
    }
    return above != null;
  }

  private void requireRemovable(String what, String address, @Nullable Instant since, int index) {
    if (since == null) {
      throw new Refusal(index, "%s has no %s".formatted(address, what), "Check the address");
    }
    if (since.isBefore(sealed)) {
      throw new Refusal(
          index,
          "The %s of %s counts in the points that are published up to %s"
              .formatted(what, address, sealed),
          "Make up for it with a correction in the programme");
    }
  }
}
