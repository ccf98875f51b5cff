package io.chaintally.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class LagTest {
  private final Lag lag = new Lag();

  @Test
  void whatTheNodeHadAtTheStartIsABackfill() {
    lag.observe(-1, 100, Duration.ZERO);
    lag.observe(99, 105, Duration.ofSeconds(1));
    assertThat(lag.isBackfilling()).isTrue();

    lag.observe(100, 105, Duration.ofSeconds(3));
    assertThat(lag.isBackfilling()).isFalse();
    assertThat(lag.at(Duration.ofSeconds(3))).hasSeconds(2);
  }

  @Test
  void anIdleChainNeverLagsAndItsNextBlockIsNew() {
    lag.observe(7, 7, Duration.ZERO);
    assertThat(lag.at(Duration.ofDays(3))).isZero();

    lag.observe(7, 8, Duration.ofDays(3));
    assertThat(lag.isBackfilling()).isFalse();
    assertThat(lag.at(Duration.ofDays(3).plusSeconds(1))).hasSeconds(1);
  }

  @Test
  void blocksThatLeftTheChainAreNotWaitedFor() {
    lag.observe(7, 7, Duration.ZERO);
    lag.observe(7, 12, Duration.ofSeconds(1));
    lag.observe(9, 9, Duration.ofSeconds(2));

    assertThat(lag.at(Duration.ofSeconds(60))).isZero();
  }

  /** Each step is a second, in which the node and the index each gain up to three blocks. */
  @Property(tries = 200, seed = "5")
  void itIsTheAgeOfTheOldestBlockThatIsNotIndexed(
      @ForAll @Size(max = 600) List<@IntRange(max = 15) Integer> steps) {
    Lag measured = new Lag();
    List<Integer> firstSeen = new ArrayList<>();
    int indexed = -1;
    long greatest = 0;
    for (int now = 0; now < steps.size(); now++) {
      firstSeen.addAll(Collections.nCopies(steps.get(now) / 4, now));
      indexed = Math.min(firstSeen.size() - 1, indexed + steps.get(now) % 4 / 2);
      measured.observe(indexed, firstSeen.size() - 1, Duration.ofSeconds(now));

      long exact = indexed + 1 < firstSeen.size() ? now - firstSeen.get(indexed + 1) : 0;
      greatest = Math.max(greatest, exact);
      assertThat(measured.at(Duration.ofSeconds(now)).toSeconds())
          .isBetween(exact, exact + greatest / 50);
    }
  }
}
