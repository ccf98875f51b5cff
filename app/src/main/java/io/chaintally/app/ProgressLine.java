package io.chaintally.app;

import io.chaintally.ingest.Ingest;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/** Says now and then how far a network has come, how fast, and how long the rest will take. */
final class ProgressLine {
  private static final Duration WHILE_BEHIND = Duration.ofSeconds(5);
  private static final Duration AT_HEAD = Duration.ofSeconds(30);
  private static final Duration RATE_WINDOW = Duration.ofSeconds(30);

  /** No further behind than this, the pipeline is following the head. */
  private static final int NEAR = 3;

  private record Sample(Duration time, long height) {}

  private final String network;
  private final Supplier<String> unit;
  private final Deque<Sample> samples = new ArrayDeque<>();
  private Sample lastShown = new Sample(WHILE_BEHIND.negated(), -1);
  private boolean wasBehind = true;

  ProgressLine(String network, Supplier<String> unit) {
    this.network = network;
    this.unit = unit;
  }

  /**
   * @param openEnded whether the node has more blocks than it shows
   */
  Optional<String> update(Ingest.Status status, boolean openEnded, Duration now) {
    long height = status.indexedHeight();
    if (height < 0) {
      return Optional.empty();
    }
    if (samples.isEmpty() || samples.getLast().height() != height) {
      samples.add(new Sample(now, height));
    }
    while (samples.size() > 2 && now.minus(samples.getFirst().time()).compareTo(RATE_WINDOW) > 0) {
      samples.remove();
    }
    long left = status.targetHeight() - height;
    boolean behind = openEnded || left > (wasBehind ? 0 : NEAR);
    boolean due = now.minus(lastShown.time()).compareTo(behind ? WHILE_BEHIND : AT_HEAD) >= 0;
    if (behind ? !due : !wasBehind && (!due || height == lastShown.height())) {
      return Optional.empty();
    }
    wasBehind = behind;
    lastShown = new Sample(now, height);
    String line = String.format(Locale.ROOT, "%s: %s %,d", network, unit.get(), height);
    return Optional.of(line + (behind ? outlook(status, openEnded) : ", up to date"));
  }

  private String outlook(Ingest.Status status, boolean openEnded) {
    String target = openEnded ? "" : String.format(Locale.ROOT, " of %,d", status.targetHeight());
    long blocks = samples.getLast().height() - samples.getFirst().height();
    if (blocks <= 0) {
      return target;
    }
    double rate =
        blocks * 1e9 / samples.getLast().time().minus(samples.getFirst().time()).toNanos();
    long seconds = (long) Math.ceil((status.targetHeight() - status.indexedHeight()) / rate);
    return String.format(Locale.ROOT, "%s, %,.1f %ss/s", target, rate, unit.get())
        + (openEnded ? "" : ", " + roughly(seconds) + " left");
  }

  private static String roughly(long seconds) {
    if (seconds < 120) {
      return seconds + " s";
    }
    long minutes = seconds / 60;
    if (minutes < 120) {
      return minutes + " min";
    }
    return minutes < 48 * 60
        ? minutes / 60 + " h " + minutes % 60 + " min"
        : minutes / (24 * 60) + " days";
  }
}
