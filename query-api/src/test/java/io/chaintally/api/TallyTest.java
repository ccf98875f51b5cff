package io.chaintally.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class TallyTest {
  @Property(seed = "1", tries = 300)
  void findsAShortStretchAroundAnItemWithFewCounts(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 800) int stretches) {
    Random random = new Random(seed);
    List<Long> rows = new ArrayList<>(List.of(0L));
    List<Long> items = new ArrayList<>(List.of(0L));
    double density = 1;
    for (int i = 0; i < stretches; i++) {
      if (random.nextInt(100) == 0) {
        density = List.of(0.0, 0.001, 0.5, 1.0, 30.0).get(random.nextInt(5));
      }
      long more = 8_192L << random.nextInt(4);
      rows.add(rows.get(i) + more);
      items.add(items.get(i) + (long) (more * density));
    }
    int first = random.nextInt(stretches);
    long total = items.get(stretches) - items.get(first);
    int[] counts = {0};
    Tally tally =
        new Tally(
            rows,
            first,
            (from, to) -> {
              counts[0]++;
              return items.get(to) - items.get(from);
            });

    for (long index : List.of(random.nextLong(total + 1), 0L, total)) {
      counts[0] = 0;
      Tally.Stretch found = tally.around(index);

      assertThat(found.before())
          .isEqualTo(items.get(found.from()) - items.get(first))
          .isLessThanOrEqualTo(index);
      if (found.to() < stretches) {
        assertThat(items.get(found.to()) - items.get(first)).isGreaterThan(index);
      }
      assertThat(found.to() - found.from()).isBetween(1, 300_000 / 8_192);
      assertThat(counts[0]).isLessThan(40);
    }
  }
}
