package io.chaintally.benchmarks;

import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.NodeOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "faults",
    description = "Measures a backfill from two providers: clean, then with faults at one of them.",
    showDefaultValues = true,
    sortOptions = false)
final class FaultsBenchmark implements Callable<Integer> {
  @Option(names = "--blocks", description = "The length of the chain.")
  int blocks = 3_000;

  @Option(names = "--share", description = "The share of one provider's answers that are faulty.")
  double share = 0.2;

  @Option(
      names = "--latency",
      paramLabel = "MILLIS",
      description = "Adds a run without faults in which each request takes this much longer.")
  int latencyMillis;

  @Mixin Scratch.Options common = new Scratch.Options();

  private record Trial(String name, double faultShare, Duration latency) {}

  @Override
  public Integer call() throws Exception {
    if (blocks < 1 || !(share >= 0 && share <= 1) || latencyMillis < 0) {
      System.err.println("--blocks must be at least 1, --share 0 to 1, and --latency at least 0");
      return CommandLine.ExitCode.USAGE;
    }
    Path scratch = common.createFolder();
    System.err.printf("Mining and rendering %,d blocks in %s%n", blocks, scratch);
    EvmChain chain = new EvmChain(ChainConfig.mainnet(1));
    chain.mine(blocks);
    try (EvmNode faulty = EvmNode.start(chain);
        EvmNode sound = EvmNode.start(chain)) {
      faulty.prerender(scratch.resolve("faulty-node"));
      sound.prerender(scratch.resolve("sound-node"));
      return compare(chain, faulty, sound, scratch)
          ? CommandLine.ExitCode.OK
          : CommandLine.ExitCode.SOFTWARE;
    }
  }

  /** Returns whether every run ended with the ledger's balances. */
  private boolean compare(EvmChain chain, EvmNode faulty, EvmNode sound, Path scratch)
      throws Exception {
    System.out.println(
        "| Run | Blocks/s, once running | x clean | Blocks/s, whole run | x clean | Requests"
            + " | Faults | Balances |");
    System.out.println("| --- ".repeat(8) + "|");
    Timeline clean = null;
    boolean allEqual = true;
    for (Trial trial : trials()) {
      faulty.faults().inject(trial.faultShare());
      int requests = faulty.faults().requests() + sound.faults().requests();
      int faults = faulty.faults().injected();
      Path folder = Scratch.folder(scratch, trial.name());
      Track track =
          new Track(
              List.of(faulty.url(), sound.url()), blocks, Balances.of(chain.head(), false), folder);
      NodeOptions options = NodeOptions.defaults().withTraces(false).withLatency(trial.latency());
      faulty.setOptions(options);
      sound.setOptions(options);
      Result result = new Race(new Chaintally(), track).run();
      Timeline timeline = result.timeline();
      clean = clean == null ? timeline : clean;
      boolean equal = result.balances().orElseThrow().equal();
      allEqual &= equal;
      System.out.printf(
          Locale.ROOT,
          "| %s | %.1f | %.2f | %.1f | %.2f | %,d | %,d | %s |%n",
          trial.name(),
          runningRate(timeline),
          runningRate(timeline) / runningRate(clean),
          timeline.wholeRate(),
          timeline.wholeRate() / clean.wholeRate(),
          faulty.faults().requests() + sound.faults().requests() - requests,
          faulty.faults().injected() - faults,
          equal ? "equal" : "DIFFERENT");
    }
    return allEqual;
  }

  private List<Trial> trials() {
    List<Trial> trials = new ArrayList<>();
    trials.add(new Trial("clean", 0, Duration.ZERO));
    trials.add(new Trial("faulty", share, Duration.ZERO));
    if (latencyMillis > 0) {
      trials.add(new Trial("distant", 0, Duration.ofMillis(latencyMillis)));
    }
    return trials;
  }

  private static double runningRate(Timeline timeline) {
    return timeline.runningRate().orElse(Double.NaN);
  }
}
