package io.chaintally.benchmarks;

import com.google.common.math.Quantiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** How long something took each time, in milliseconds. */
final class Timings {
  private final List<Double> millis = new ArrayList<>();

  @CanIgnoreReturnValue
  <T> T time(Callable<T> work) throws Exception {
    long start = System.nanoTime();
    T result = work.call();
    millis.add((System.nanoTime() - start) / 1e6);
    return result;
  }

  double percentile(int percent) {
    return Quantiles.percentiles().index(percent).compute(millis);
  }

  int count() {
    return millis.size();
  }

  @Override
  public String toString() {
    return "median %,.0f ms, worst of %d %,.0f ms"
        .formatted(percentile(50), count(), percentile(100));
  }
}
