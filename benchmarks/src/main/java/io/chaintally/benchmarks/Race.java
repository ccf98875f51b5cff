package io.chaintally.benchmarks;

import com.google.common.base.Stopwatch;
import io.chaintally.simnode.evm.NodeOptions;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Times one contestant over the whole chain, and checks its balances. */
record Race(Contestant contestant, Track track) {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final int POLLS_PER_SAMPLE = 5;
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  Result run() throws Exception {
    track.node().setOptions(NodeOptions.defaults().withTraces(contestant.traces()));
    Timeline timeline = new Timeline(track.blocks());
    ResourceMeter meter = new ResourceMeter();
    Duration nodeCpu;
    Optional<Balances.Comparison> comparison;
    try (Processes processes = new Processes(track.folder())) {
      contestant.prepare(track, processes);
      // Otherwise earlier writes and garbage would be cleared away on this contestant's time.
      processes.run(List.of("sync", "--file-system", "."));
      System.gc();
      Duration nodeCpuBefore = nodeCpuSoFar();
      watch(processes, timeline, meter);
      nodeCpu = nodeCpuSoFar().minus(nodeCpuBefore);
      comparison = contestant.balances(track).map(balances -> balances.compareWith(truth()));
    }
    return new Result(
        contestant.name(),
        timeline,
        meter.cpu(),
        meter.peakMegabytes(),
        nodeCpu,
        contestant.disk(track),
        comparison);
  }

  private void watch(Processes processes, Timeline timeline, ResourceMeter meter) throws Exception {
    Stopwatch stopwatch = Stopwatch.createStarted();
    contestant.start(track, processes);
    for (int poll = 0; !timeline.finished(); poll++) {
      Thread.sleep(POLL.toMillis());
      processes.requireAlive();
      contestant.progress(track).ifPresent(height -> timeline.note(height, stopwatch.elapsed()));
      if (poll % POLLS_PER_SAMPLE == 0 || timeline.finished()) {
        meter.sample(processes.withDescendants());
      }
      if (stopwatch.elapsed().minus(timeline.lastAdvance()).compareTo(PATIENCE) > 0) {
        throw processes.failure("No progress for " + PATIENCE.toMinutes() + " minutes");
      }
    }
  }

  private Balances truth() {
    return Balances.of(track.chain().head(), contestant.traces());
  }

  /** The node runs in this process; only the thread that watches the race is not part of it. */
  private static Duration nodeCpuSoFar() {
    return ProcessHandle.current()
        .info()
        .totalCpuDuration()
        .orElseThrow()
        .minusNanos(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
  }
}
