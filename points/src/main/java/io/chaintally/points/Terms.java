package io.chaintally.points;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import io.chaintally.points.programme.Programme;
import io.chaintally.points.programme.Span;
import io.chaintally.points.programme.Steps;
import io.chaintally.points.roster.Roster;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who gets an address's points at a time, and with what boost. */
final class Terms {
  /**
   * What holds for an address up to some time.
   *
   * @param account null if it earns nothing
   * @param boost what it earns on top, as a share of its base points
   * @param referrals who earns a share of both
   */
  record Term(long until, @Nullable String account, BigDecimal boost, List<Referred> referrals) {}

  private final Programme programme;
  private final Roster roster;
  private final ListMultimap<String, String> linkedTo = ArrayListMultimap.create();
  private final Map<Programme.Boost, Map<String, Steps>> items = new LinkedHashMap<>();

  Terms(Programme programme, Roster roster) {
    this.programme = programme;
    this.roster = roster;
    programme.links().entrySet().stream()
        .sorted(
            Comparator.comparing(
                    (Map.Entry<String, Programme.Linked> link) -> link.getValue().since())
                .thenComparing(Map.Entry::getKey))
        .forEach(link -> linkedTo.put(link.getValue().account(), link.getKey()));
  }

  /** Takes what each holder has of a boost's token while that boost counts. */
  void add(Programme.Boost boost, Map<String, Steps> holders) {
    items.put(boost, holders);
  }

  /** The addresses that earn for an account at some time. */
  Set<String> addressesOf(String account) {
    return ImmutableSet.<String>builder().add(account).addAll(linkedTo.get(account)).build();
  }

  Term at(String address, long time) {
    return new LookUp(time).term(address);
  }

  /** Looks things up at one time, and notes when the first of them will change. */
  private final class LookUp {
    private final long now;
    private long until = Span.NEVER;

    LookUp(long now) {
      this.now = now;
    }

    Term term(String address) {
      String account = accountOf(address);
      if (isExcluded(address) || isExcluded(account)) {
        return new Term(until, null, ZERO, List.of());
      }
      BigDecimal boost = items.isEmpty() ? ZERO : boost(account);
      List<Referred> referrals = roster.referrals().isEmpty() ? List.of() : referrals(account);
      return new Term(until, account, boost, referrals);
    }

    private BigDecimal boost(String account) {
      List<String> members = members(account);
      BigDecimal boost = ZERO;
      for (Map.Entry<Programme.Boost, Map<String, Steps>> each : items.entrySet()) {
        BigDecimal count = ZERO;
        for (String member : members) {
          Steps held = each.getValue().get(member);
          if (held != null) {
            count = count.add(held.at(now));
            until = Math.min(until, held.nextChangeAfter(now));
          }
        }
        // Dust of a divisible token is no item.
        BigDecimal whole = count.setScale(0, RoundingMode.DOWN);
        Programme.Boost rule = each.getKey();
        boost =
            boost.add(
                rule.multiplier().subtract(ONE).multiply(rule.perItem() ? whole : whole.min(ONE)));
      }
      return boost.min(programme.boostCap().subtract(ONE));
    }

    private List<Referred> referrals(String account) {
      List<Referred> paid = new ArrayList<>();
      // Links can close a circle that the roster does not see.
      List<String> line = new ArrayList<>(List.of(account));
      for (int level = 1; level <= programme.referralRates().size(); level++) {
        String referrer = referrerOf(line.get(level - 1));
        if (referrer == null || line.contains(referrer)) {
          break;
        }
        line.add(referrer);
        if (programme.referralRates().get(level - 1).signum() > 0
            && hasKyc(referrer)
            && !isExcluded(referrer)) {
          paid.add(new Referred(referrer, level, account));
        }
      }
      return paid;
    }

    private @Nullable String referrerOf(String account) {
      for (String member : members(account)) {
        Roster.Referral referral = roster.referrals().get(member);
        if (referral != null && hasCome(referral.since().getEpochSecond())) {
          return accountOf(referral.referrer());
        }
      }
      return null;
    }

    private boolean hasKyc(String account) {
      for (String member : members(account)) {
        Instant since = roster.kyc().get(member);
        if (since != null && hasCome(since.getEpochSecond())) {
          return true;
        }
      }
      return false;
    }

    private List<String> members(String account) {
      List<String> members = new ArrayList<>(List.of(account));
      for (String linked : linkedTo.get(account)) {
        if (accountOf(linked).equals(account)) {
          members.add(linked);
        }
      }
      return members;
    }

    private String accountOf(String address) {
      Programme.Linked link = programme.links().get(address);
      return link != null && hasCome(link.since()) ? link.account() : address;
    }

    private boolean isExcluded(String address) {
      Long since = programme.exclusions().get(address);
      return since != null && hasCome(since);
    }

    private boolean hasCome(long time) {
      if (time > now) {
        until = Math.min(until, time);
      }
      return time <= now;
    }
  }
}
