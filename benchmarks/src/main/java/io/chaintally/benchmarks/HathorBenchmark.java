package io.chaintally.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import io.chaintally.simnode.hathor.HathorChain;
import io.chaintally.simnode.hathor.HathorConfig;
import io.chaintally.simnode.hathor.HathorNode;
import io.chaintally.simnode.hathor.HathorTruth;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "hathor",
    description = "Measures the backfill of a Hathor node's event queue.",
    showDefaultValues = true,
    sortOptions = false)
final class HathorBenchmark implements Callable<Integer> {
  enum Queue {
    /** Written as the vertices came, with about three events for each. */
    LIVE,
    /** Filled from the node's database, with one event for each vertex. */
    LOADED
  }

  @Option(names = "--events", description = "About the length of each queue.")
  int events = 300_000;

  @Option(
      names = "--queues",
      split = ",",
      paramLabel = "KIND",
      description = "Some of ${COMPLETION-CANDIDATES}.")
  List<Queue> queues = List.of(Queue.values());

  @Mixin Scratch.Options common = new Scratch.Options();

  @Override
  public Integer call() throws Exception {
    Path scratch = common.createFolder();
    System.out.println(
        "| Queue | Events | Steps | Events/s, once running | CPU µs an event, start included | Peak memory, MB | Top 100 by locked, ms | The same halfway back, ms |");
    System.out.println("| --- ".repeat(8) + "|");
    for (Queue queue : queues) {
      HathorChain chain =
          new HathorChain(HathorConfig.benchmark(1), queue == Queue.LOADED ? events : 0);
      while (chain.events().size() < events) {
        chain.play(1);
      }
      try (HathorNode node = new HathorNode(chain)) {
        measure(queue, chain, node, Scratch.folder(scratch, queue.name()));
      }
    }
    return 0;
  }

  private static void measure(Queue queue, HathorChain chain, HathorNode node, Path folder)
      throws Exception {
    HathorTruth truth = chain.truth();
    int events = chain.events().size();
    Running running = new Running(folder.resolve("data"));
    Timeline timeline = new Timeline(truth.step());
    ResourceMeter meter = new ResourceMeter();
    List<String> command = running.command(node.url()).add("--chain", "hathor").build();
    try (Processes processes = new Processes(folder)) {
      Running.build(processes);
      new Watch(processes, timeline, meter)
          .over(() -> processes.start(command, Map.of()), running::height);
      checkState(
          running
              .sql(
                  "SELECT token, address, balance, locked FROM locked_balances ORDER BY token, address")
              .equals(Lists.transform(truth.rows(), row -> String.join("\t", row))),
          "The balances differ from the ledger's");
      System.out.printf(
          "| %s | %,d | %,d | %,.0f | %,d | %,d | %,d | %,d |%n",
          queue,
          events,
          truth.step() + 1,
          timeline.runningRate().orElse(Double.NaN) * events / (truth.step() + 1),
          meter.cpu().toNanos() / 1_000 / events,
          meter.peakMegabytes(),
          millisByLocked(running, truth.step()),
          millisByLocked(running, truth.step() / 2));
    }
  }

  private static long millisByLocked(Running running, long step) throws Exception {
    Timings timings = new Timings();
    // Each limit is another answer to the cache.
    for (int limit = 100; limit < 105; limit++) {
      String route = "/tokens/native/holders?by=locked&at=%d&limit=%d".formatted(step, limit);
      timings.time(() -> running.get(route).orElseThrow());
    }
    return Math.round(timings.percentile(50));
  }
}
