package io.chaintally.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SampledTest {
  private final AtomicInteger readings = new AtomicInteger();

  @Test
  void aSourceThatHangsIsAskedOnceAndItsLastValueIsGiven() {
    CompletableFuture<Integer> second = new CompletableFuture<>();
    Sampled<Integer> sampled =
        new Sampled<>(() -> readings.incrementAndGet() == 1 ? 1 : second.join(), Duration.ZERO);
    assertThat(sampled.await()).isEqualTo(1);

    for (int i = 0; i < 3; i++) {
      assertThat(sampled.outcome(Duration.ofMillis(10)).value()).isEqualTo(1);
    }
    assertThat(readings).hasValueLessThanOrEqualTo(2);
    second.complete(2);
    assertThat(sampled.await()).isEqualTo(2);
  }

  @Test
  void afterAnErrorTheLastValueIsKeptButIsNotCurrent() {
    Sampled<Integer> sampled =
        new Sampled<>(() -> 6 / (2 - readings.incrementAndGet()), Duration.ZERO);
    assertThat(sampled.await()).isEqualTo(6);

    Sampled.Outcome<Integer> outcome = sampled.outcome();
    assertThat(outcome.value()).isEqualTo(6);
    assertThat(outcome.current()).isNull();
    assertThat(outcome.error()).isInstanceOf(ArithmeticException.class);
  }
}
