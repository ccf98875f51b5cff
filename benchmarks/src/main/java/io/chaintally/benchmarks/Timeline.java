package io.chaintally.benchmarks;

import static java.util.Objects.requireNonNull;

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

  long blocks() {
    return blocks;
  }

  /** The height at which it was first seen past the warm-up. */
  Optional<Long> warmHeight() {
    return Optional.ofNullable(firstSeen.ceilingKey((long) Math.ceil(blocks * WARM_UP)))
        .filter(height -> height < blocks);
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
    return warmHeight()
        .map(
            warm ->
                (blocks - warm)
                    / seconds(lastAdvance().minus(requireNonNull(firstSeen.get(warm)))));
  }

  private static double seconds(Duration duration) {
    return duration.toNanos() / 1e9;
  }
}
