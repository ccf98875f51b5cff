package io.chaintally.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.chaintally.simnode.cosmos.CosmosChain;
import io.chaintally.simnode.cosmos.CosmosConfig;
import io.chaintally.simnode.cosmos.CosmosNode;
import io.chaintally.simnode.cosmos.CosmosNodeOptions;
import io.chaintally.simnode.cosmos.Names;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "cosmos",
    description = "Measures the backfill of a Cosmos chain of small blocks.",
    showDefaultValues = true,
    sortOptions = false)
final class CosmosBenchmark implements Callable<Integer> {
  @Option(names = "--blocks", description = "The length of the chain.")
  int blocks = 40_000;

  @Option(names = "--transactions", description = "In a block, on average.")
  int transactions = 2;

  @Option(names = "--accounts", description = "In the genesis, with two denoms each.")
  int accounts = 10_000;

  @Option(names = "--base64", description = "Write the events as CometBFT 0.34 does.")
  boolean base64;

  @Mixin Scratch.Options common = new Scratch.Options();

  @Override
  public Integer call() throws Exception {
    Path folder = common.createFolder();
    CosmosChain chain = new CosmosChain(CosmosConfig.small(1).withTraffic(accounts, transactions));
    chain.mine(blocks);
    Running running = new Running(folder.resolve("data"));
    Timeline timeline = new Timeline(blocks);
    ResourceMeter meter = new ResourceMeter();
    try (CosmosNode node =
            new CosmosNode(
                chain, CosmosNodeOptions.ARCHIVE.upgradedAt(base64 ? Long.MAX_VALUE : 0));
        Processes processes = new Processes(folder)) {
      List<String> command =
          running
              .command(node.url().toString(), blocks)
              .add("--chain", "cosmos", "--cw20", Names.CW20, "--wasm-contract", Names.VAULT)
              .build();
      Running.build(processes);
      new Watch(processes, timeline, meter)
          .over(() -> processes.start(command, Map.of()), running::height);
      check(chain, running);
    }
    long measured = blocks - timeline.warmHeight().orElse(0L);
    Map<Stage, Duration> cpu = meter.byStageOnceWarm();
    System.out.printf(
        "| Blocks | Blocks/s, once running | CPU ms a block, once running | Peak memory, MB |%n"
            + "| --- | --- | --- | --- |%n| %,d | %,.0f | %.2f | %,d |%n%n",
        blocks,
        timeline.runningRate().orElse(Double.NaN),
        (double) cpu.values().stream().mapToLong(Duration::toMillis).sum() / measured,
        meter.peakMegabytes());
    cpu.forEach(
        (stage, time) ->
            System.out.printf("%s: %.2f ms%n", stage, (double) time.toMillis() / measured));
    return 0;
  }

  private void check(CosmosChain chain, Running running) throws Exception {
    List<String> expected = new ArrayList<>();
    chain
        .balances(blocks)
        .forEach(
            (token, held) ->
                held.forEach(
                    (address, balance) -> expected.add(token + "\t" + address + "\t" + balance)));
    checkState(
        running
            .sql("SELECT token, address, balance FROM balances ORDER BY token, address")
            .equals(expected),
        "The balances differ from the ledger's");
    checkState(
        running.sql("SELECT DISTINCT coverage FROM tokens").equals(List.of("complete")),
        "A token is not complete");
  }
}
