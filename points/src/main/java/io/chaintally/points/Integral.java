package io.chaintally.points;

import static java.math.BigDecimal.ZERO;

import io.chaintally.points.programme.Steps;
import java.math.BigDecimal;

/**
 * The area under steps, up to any time. It makes a balance's points one product for each change.
 */
final class Integral {
  private final Steps steps;
  private final BigDecimal[] before;

  /** The steps must start at some time. */
  Integral(Steps steps) {
    this.steps = steps;
    before = new BigDecimal[steps.size()];
    for (int step = 0; step < before.length; step++) {
      before[step] = upTo(step - 1, steps.time(step));
    }
  }

  BigDecimal upTo(long time) {
    return upTo(steps.stepAt(time), time);
  }

  private BigDecimal upTo(int step, long time) {
    return step < 0
        ? ZERO
        : before[step].add(steps.value(step).multiply(BigDecimal.valueOf(time - steps.time(step))));
  }
}
