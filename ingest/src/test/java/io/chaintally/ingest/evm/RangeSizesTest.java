package io.chaintally.ingest.evm;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RangeSizesTest {
  private final RangeSizes sizes = new RangeSizes();

  @Test
  void yearsOfEmptyHistoryTakeAFewRanges() {
    int ranges = 0;
    for (long height = 0; height < 20_000_000; ranges++) {
      height += sizes.length();
      sizes.finished(sizes.length(), 0);
    }
    assertThat(ranges).isLessThan(10);
  }

  @Property(tries = 50, seed = "1")
  void aLimitThatIsNeverNamedCostsFewRefusalsAndAtMostHalfTheWidth(
      @ForAll @IntRange(min = 1, max = 100_000) int limit) {
    RangeSizes learning = new RangeSizes();
    int refusals = 0;
    for (int request = 0; request < 1_000; request++) {
      if (learning.span() > limit) {
        refusals++;
        learning.refused(learning.span(), 0);
      } else {
        assertThat(learning.span()).isGreaterThan(limit / 2);
        learning.answered(learning.span());
      }
    }
    assertThat(refusals).isLessThan(45);
  }

  @Test
  void aLimitFromABusyStretchIsLeftBehind() {
    sizes.refused(1_000, 10);
    for (int request = 0; request < 40; request++) {
      sizes.answered(sizes.span());
    }
    assertThat(sizes.span()).isGreaterThan(1_000_000);
  }
}
