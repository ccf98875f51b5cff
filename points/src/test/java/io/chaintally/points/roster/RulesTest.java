package io.chaintally.points.roster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RulesTest {
  private static final int PEOPLE = 5;

  @Property(seed = "1", tries = 300)
  void exactlyTheReferralsThatKeepAForestAreTakenAndTheSealedPastStays(
      @ForAll("entries") List<Entry> entries) {
    Rules rules = new Rules();
    Map<Instant, Roster> published = new HashMap<>();
    for (Entry entry : entries) {
      Roster before = rules.roster();
      boolean taken = true;
      try {
        rules.apply(entry, 0);
      } catch (Refusal e) {
        taken = false;
        assertThat(rules.roster()).isEqualTo(before);
      }
      if (entry.kind() == Entry.Kind.REFERRAL) {
        assertThat(taken).as("%s on %s", entry, before).isEqualTo(keepsAForest(before, entry));
      } else if (entry.kind() == Entry.Kind.SEAL) {
        published.put(entry.since(), before.before(entry.since()));
      }
      published.forEach((end, past) -> assertThat(rules.roster().before(end)).isEqualTo(past));
    }
  }

  private static boolean keepsAForest(Roster roster, Entry entry) {
    Map<String, String> above = new HashMap<>();
    roster.referrals().forEach((address, referral) -> above.put(address, referral.referrer()));
    String earlier = above.put(entry.address(), entry.referrer());
    return (earlier == null || earlier.equals(entry.referrer()))
        && Stream.iterate(entry.address(), Objects::nonNull, above::get).limit(PEOPLE + 1).count()
            <= PEOPLE;
  }

  @Provide
  Arbitrary<List<Entry>> entries() {
    Arbitrary<String> people = Arbitraries.integers().between(1, PEOPLE).map(String::valueOf);
    Arbitrary<Instant> times = Arbitraries.longs().between(1, 30).map(Instant::ofEpochSecond);
    Arbitrary<Entry> referrals = Combinators.combine(people, people, times).as(Entry::referral);
    return Arbitraries.oneOf(
            referrals,
            referrals,
            Combinators.combine(people, times).as(Entry::kyc),
            people.map(Entry::kycRemoved),
            people.map(Entry::referralRemoved),
            times.map(Entry::seal))
        .list()
        .ofMaxSize(30);
  }
}
