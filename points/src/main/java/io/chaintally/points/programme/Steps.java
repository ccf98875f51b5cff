package io.chaintally.points.programme;

import static com.google.common.base.Preconditions.checkArgument;
import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;

import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An exact value that changes in steps over time. It is zero before its first step. */
public final class Steps {
  private final long[] times;
  private final BigDecimal[] values;

  private Steps(long[] times, BigDecimal[] values) {
    this.times = times;
    this.values = values;
  }

  public static Steps constant(BigDecimal value) {
    return new Builder().set(Span.ALWAYS, value).build();
  }

  public int size() {
    return times.length;
  }

  public long time(int step) {
    return times[step];
  }

  /** Zero for the step -1. */
  public BigDecimal value(int step) {
    return step < 0 ? ZERO : values[step];
  }

  /** The step that holds at a time, or -1 before the first. */
  public int stepAt(long time) {
    int found = Arrays.binarySearch(times, time);
    return found >= 0 ? found : -found - 2;
  }

  public BigDecimal at(long time) {
    return value(stepAt(time));
  }

  public long nextChangeAfter(long time) {
    int next = stepAt(time) + 1;
    return next < times.length ? times[next] : Span.NEVER;
  }

  /** Zero outside the span. */
  public Steps within(Span span) {
    return span.isEmpty()
        ? constant(ZERO)
        : times(new Builder().set(span.from(), ONE).set(span.to(), ZERO).build());
  }

  public Steps times(Steps other) {
    return combine(other, BigDecimal::multiply);
  }

  /** The operation must give zero for two zeros. */
  public Steps combine(Steps other, BinaryOperator<BigDecimal> operation) {
    Builder result = new Builder();
    for (long time = Span.ALWAYS;
        time != Span.NEVER;
        time = Math.min(nextChangeAfter(time), other.nextChangeAfter(time))) {
      result.set(time, operation.apply(at(time), other.at(time)));
    }
    return result.build();
  }

  /** The same text for the same values, however they were written. */
  @Override
  public String toString() {
    return IntStream.range(0, size())
        .mapToObj(step -> times[step] + "=" + values[step].stripTrailingZeros().toPlainString())
        .collect(Collectors.joining(" "));
  }

  /** Takes the steps in the order of time. */
  public static final class Builder {
    private final List<Long> times = new ArrayList<>();
    private final List<BigDecimal> values = new ArrayList<>();

    /** It replaces a step of the same time. */
    @CanIgnoreReturnValue
    public Builder set(long time, BigDecimal value) {
      int last = times.size() - 1;
      checkArgument(last < 0 || time >= times.get(last), "A step at %s is out of order", time);
      if (last >= 0 && time == times.get(last)) {
        times.remove(last);
        values.remove(last--);
      }
      if (value.compareTo(last < 0 ? ZERO : values.get(last)) != 0) {
        times.add(time);
        values.add(value);
      }
      return this;
    }

    public Steps build() {
      return new Steps(Longs.toArray(times), values.toArray(BigDecimal[]::new));
    }
  }
}
