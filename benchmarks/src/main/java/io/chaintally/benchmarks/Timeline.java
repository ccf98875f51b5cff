package io.chaintally.benchmarks;

import java.time.Duration;
import java.util.Optional;
import java.util.TreeMap;

/** When a contestant reached which height, counted from its launch. */
final class Timeline {
  private static final double WARM_UP = 0.2;

  private final long blocks;
  private final TreeMap<Long, Duration> firstSeen = new TreeMap<>();

  Timeline(long blocks) {
    this.blocks = blocks;
  }

  void note(long height, Duration elapsed) {
    firstSeen.putIfAbsent(height, elapsed);
  }

  boolean finished() {
    return firstSeen.containsKey(blocks);
  }

  Duration lastAdvance() {
    return firstSeen.isEmpty() ? Duration.ZERO : firstSeen.lastEntry().getValue();
  }

  double startUpSeconds() {
    return seconds(firstSeen.firstEntry().getValue());
  }

  double wholeRate() {
    return blocks / seconds(lastAdvance());
  }

  /** Empty if the contestant was never seen between the warm-up and the end. */
  Optional<Double> runningRate() {
    return Optional.ofNullable(firstSeen.ceilingEntry((long) Math.ceil(blocks * WARM_UP)))
        .filter(warm -> warm.getKey() < blocks)
        .map(warm -> (blocks - warm.getKey()) / seconds(lastAdvance().minus(warm.getValue())));
  }

  private static double seconds(Duration duration) {
    return duration.toNanos() / 1e9;
  }
}
