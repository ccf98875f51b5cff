package io.chaintally.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.ingest.Ingest;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
  @Test
  void tellsTheRateAndTheTimeLeftAndThenThatItIsUpToDate() {
    ProgressLine line = new ProgressLine("base", () -> "block");

    assertThat(line.update(at(-1), false, Duration.ZERO)).isEmpty();
    assertThat(line.update(at(1_000), false, Duration.ofSeconds(1)))
        .contains("base: block 1,000 of 37,500");
    assertThat(line.update(at(1_100), false, Duration.ofSeconds(2))).isEmpty();
    assertThat(line.update(at(1_500), false, Duration.ofSeconds(11)))
        .contains("base: block 1,500 of 37,500, 50.0 blocks/s, 12 min left");
    assertThat(line.update(at(37_500), false, Duration.ofSeconds(12)))
        .contains("base: block 37,500, up to date");
    assertThat(line.update(at(37_500), false, Duration.ofHours(1))).isEmpty();
  }

  @Test
  void promisesNoEndWhileTheNodeHoldsBlocksBack() {
    ProgressLine line = new ProgressLine("dag", () -> "step");

    assertThat(line.update(at(37_000), true, Duration.ZERO)).contains("dag: step 37,000");
    assertThat(line.update(at(37_500), true, Duration.ofSeconds(10)))
        .contains("dag: step 37,500, 50.0 steps/s");
  }

  private static Ingest.Status at(long height) {
    return new Ingest.Status(height, height, 37_500, 37_500, false);
  }
}
