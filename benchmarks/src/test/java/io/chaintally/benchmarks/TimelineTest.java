package io.chaintally.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class TimelineTest {
  private final Timeline timeline = new Timeline(1_000);

  @Test
  void theRunningRateLeavesOutTheFirstFifth() {
    timeline.note(0, Duration.ofSeconds(4));
    timeline.note(100, Duration.ofSeconds(9));
    timeline.note(300, Duration.ofSeconds(13));
    timeline.note(300, Duration.ofSeconds(14));
    timeline.note(1_000, Duration.ofSeconds(20));

    assertThat(timeline.startUpSeconds()).isEqualTo(4);
    assertThat(timeline.wholeRate()).isEqualTo(50);
    assertThat(timeline.runningRate()).hasValue(100.0);
  }

  @Test
  void oneLeapToTheEndGivesNoRunningRate() {
    timeline.note(0, Duration.ofSeconds(1));
    timeline.note(1_000, Duration.ofSeconds(2));

    assertThat(timeline.runningRate()).isEmpty();
  }
}
