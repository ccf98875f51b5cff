package io.chaintally.benchmarks;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Times one contestant over the whole chain, and checks its balances. */
record Race(Contestant contestant, Track track) {
  Result run() throws Exception {
    Timeline timeline = new Timeline(track.blocks());
    ResourceMeter meter = new ResourceMeter();
    Duration nodeCpu;
    long dataBytes;
    Optional<Balances.Comparison> comparison;
    try (Processes processes = new Processes(track.folder())) {
      contestant.prepare(track, processes);
      // Otherwise earlier writes and garbage would be cleared away on this contestant's time.
      processes.run(List.of("sync", "--file-system", "."));
      System.gc();
      Duration nodeCpuBefore = nodeCpuSoFar();
      new Watch(processes, timeline, meter)
          .over(() -> contestant.start(track, processes), () -> contestant.progress(track));
      nodeCpu = nodeCpuSoFar().minus(nodeCpuBefore);
      comparison = contestant.balances(track).map(balances -> balances.compareWith(track.truth()));
      dataBytes = contestant.dataBytes(track);
    }
    Result.Disk disk =
        new Result.Disk(
            Math.round(dataBytes / 1e6),
            Processes.megabytesIn(contestant.storeFolder(track)),
            Processes.megabytesIn(track.folder()));
    return new Result(timeline, meter, nodeCpu, disk, comparison);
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
