package io.chaintally.ingest.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class LimitsTest {
  @Test
  void aHostedProviderStartsGentlyAndGrowsWhileItCopes() {
    Limits limits = new Limits(false, Integer.MAX_VALUE);
    assertThat(limits.concurrency()).isEqualTo(2);
    assertThat(limits.batch()).isEqualTo(10);

    saturate(limits, 20, 100);

    assertThat(limits.concurrency()).isEqualTo(16);
    assertThat(limits.batch()).isEqualTo(100);
  }

  @Test
  void aNearNodeGetsNoMoreAtOnceBecauseItIsBusy() {
    Limits limits = new Limits(true, Integer.MAX_VALUE);

    saturate(limits, 1, 2);
    saturate(limits, 100, 300);

    assertThat(limits.concurrency()).isEqualTo(4);
    assertThat(limits.batch()).isEqualTo(100);
  }

  @Test
  void limitsHalveUnderOverloadAndThenGrowSlowly() {
    Limits limits = new Limits(false, Integer.MAX_VALUE);
    saturate(limits, 20, 100);

    limits.overloaded();
    assertThat(limits.batch()).isEqualTo(50);
    saturate(limits, 10, 100);

    assertThat(limits.concurrency()).isEqualTo(9);
  }

  @Test
  void aRefusedBatchSizeIsTriedAgainOnlyMuchLater() {
    Limits limits = new Limits(true, Integer.MAX_VALUE);
    limits.tooLarge(100);

    saturate(limits, 40, 2);
    assertThat(limits.batch()).isEqualTo(50);
    saturate(limits, 100, 2);
    assertThat(limits.batch()).isEqualTo(100);
  }

  @Property(seed = "5", tries = 200)
  void limitsStayBetweenOneAndTheRate(
      @ForAll boolean local,
      @ForAll @IntRange(min = 1, max = 200) int rate,
      @ForAll List<@IntRange(max = 4) Integer> events) {
    Limits limits = new Limits(local, rate);
    for (int event : events) {
      switch (event) {
        case 0 -> limits.overloaded();
        case 1 -> limits.tooLarge(limits.batch());
        case 2 -> saturate(limits, 1, 20_000);
        default -> saturate(limits, 30, 300);
      }
      assertThat(limits.batch()).isBetween(1, Math.min(rate, 100));
      assertThat(limits.concurrency()).isBetween(1, Math.min(rate, 16));
    }
  }

  private static void saturate(Limits limits, int requests, double millis) {
    for (int i = 0; i < requests; i++) {
      limits.coped(limits.batch(), limits.concurrency(), millis);
    }
  }
}
