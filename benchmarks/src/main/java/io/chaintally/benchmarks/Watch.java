package io.chaintally.benchmarks;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.Callable;

/** Starts an indexer and notes its height and its use of the machine until it is done. */
record Watch(Processes processes, Timeline timeline, ResourceMeter meter) {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final int POLLS_PER_SAMPLE = 3;
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  interface Start {
    void run() throws Exception;
  }

  void over(Start start, Callable<OptionalLong> progress) throws Exception {
    Stopwatch stopwatch = Stopwatch.createStarted();
    start.run();
    for (int poll = 0; !timeline.finished(); poll++) {
      Thread.sleep(POLL.toMillis());
      processes.requireAlive();
      boolean wasWarm = timeline.warmHeight().isPresent();
      progress.call().ifPresent(height -> timeline.note(height, stopwatch.elapsed()));
      boolean gotWarm = !wasWarm && timeline.warmHeight().isPresent();
      if (poll % POLLS_PER_SAMPLE == 0 || gotWarm || timeline.finished()) {
        meter.sample(processes.withDescendants());
      }
      if (gotWarm) {
        meter.markWarm();
      }
      if (stopwatch.elapsed().minus(timeline.lastAdvance()).compareTo(PATIENCE) > 0) {
        throw processes.failure("No progress for " + PATIENCE.toMinutes() + " minutes");
      }
    }
  }
}
