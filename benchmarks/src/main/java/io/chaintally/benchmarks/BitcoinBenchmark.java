package io.chaintally.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.chaintally.simnode.bitcoin.BitcoinChain;
import io.chaintally.simnode.bitcoin.BitcoinConfig;
import io.chaintally.simnode.bitcoin.BitcoinNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "bitcoin",
    description =
        "Measures the backfill of blocks shaped like Bitcoin's 739990, from a node that gives no spent outputs.",
    showDefaultValues = true,
    sortOptions = false)
final class BitcoinBenchmark implements Callable<Integer> {
  @Option(
      names = "--blocks",
      description = "The length of the chain, which takes 2 MB of memory a block.")
  int blocks = 700;

  @Mixin Scratch.Options common = new Scratch.Options();

  @Override
  public Integer call() throws Exception {
    if (blocks < 100) {
      System.err.println(
          "--blocks must be at least 100, so that the warm-up covers those that only make outputs");
      return CommandLine.ExitCode.USAGE;
    }
    Path folder = Scratch.folder(common.createFolder(), "bitcoin");
    BitcoinChain chain = new BitcoinChain(BitcoinConfig.like739990(1, blocks));
    chain.mine(blocks);
    Running running = new Running(folder.resolve("data"));
    Timeline timeline = new Timeline(blocks);
    ResourceMeter meter = new ResourceMeter();
    try (BitcoinNode node = BitcoinNode.core(chain);
        Processes processes = new Processes(folder)) {
      List<String> command =
          running
              .command(node.url().toString(), blocks)
              .add("--chain", "bitcoin", "--coin", "bitcoin-regtest")
              .build();
      Running.build(processes);
      new Watch(processes, timeline, meter)
          .over(() -> processes.start(command, Map.of()), running::height);
      long bytes = Long.parseLong(running.sql(Chaintally.ACTIVE_BYTES).get(0));
      report(chain, timeline, meter, bytes);
      check(chain, running);
    }
    return 0;
  }

  private void report(BitcoinChain chain, Timeline timeline, ResourceMeter meter, long bytes) {
    long warm =
        timeline
            .warmHeight()
            .orElseThrow(
                () -> new IllegalStateException("It was never seen under way: pass more --blocks"));
    long measured = transactions(chain, warm + 1);
    Map<Stage, Duration> cpu = meter.byStageOnceWarm();
    // Ingest runs ahead, and so does most of its work during the warm-up.
    cpu.put(
        Stage.INGEST,
        requireNonNull(meter.byStage().get(Stage.INGEST))
            .multipliedBy(measured)
            .dividedBy(transactions(chain, 0)));
    System.out.println(
        "| Transactions/s, once running | CPU µs a transaction | Peak memory, MB | Bytes a transaction |");
    System.out.println("| --- ".repeat(4) + "|");
    System.out.printf(
        "| %,.0f | %,d | %,d | %,d |%n%n| Stage | CPU µs a transaction |%n| --- | --- |%n",
        timeline.runningRate().orElseThrow() * measured / (blocks - warm),
        cpu.values().stream().mapToLong(Duration::toNanos).sum() / 1000 / measured,
        meter.peakMegabytes(),
        bytes / transactions(chain, 0));
    cpu.forEach(
        (stage, time) ->
            System.out.printf("| %s | %,d |%n", stage.title(), time.toNanos() / 1000 / measured));
  }

  private long transactions(BitcoinChain chain, long from) {
    return LongStream.rangeClosed(from, blocks)
        .map(height -> chain.at(height).transactions().size())
        .sum();
  }

  private void check(BitcoinChain chain, Running running) throws Exception {
    List<String> expected =
        chain.balances(blocks).entrySet().stream()
            .map(each -> each.getKey() + "\t" + each.getValue())
            .toList();
    checkState(
        running.sql("SELECT address, balance FROM balances ORDER BY address").equals(expected),
        "The balances differ from the ledger's");
  }
}
