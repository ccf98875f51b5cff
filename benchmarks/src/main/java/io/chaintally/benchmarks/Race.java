package io.chaintally.benchmarks;

import io.chaintally.simnode.evm.NodeOptions;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Times one contestant over the whole chain, and checks its balances. */
record Race(Contestant contestant, Track track) {
  Result run() throws Exception {
    NodeOptions options =
        NodeOptions.defaults().withTraces(contestant.traces()).withLatency(track.latency());
    track.nodes().forEach(node -> node.setOptions(options));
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
      new Watch(processes, timeline, meter)
          .over(() -> contestant.start(track, processes), () -> contestant.progress(track));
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
