package io.chaintally.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.chaintally.simnode.algorand.AlgorandChain;
import io.chaintally.simnode.algorand.AlgorandConfig;
import io.chaintally.simnode.algorand.AlgorandNode;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "stake",
    description =
        "Measures the backfill of an Algorand network whose stake changes in every round.",
    showDefaultValues = true,
    sortOptions = false)
final class StakeBenchmark implements Callable<Integer> {
  @Option(names = "--rounds", description = "The length of the chain.")
  int rounds = 50_000;

  @Option(names = "--accounts", split = ",", paramLabel = "N", description = "Online accounts.")
  List<Integer> accounts = List.of(2_000, 10_000);

  @Option(
      names = "--snapshots",
      split = ",",
      arity = "1",
      paramLabel = "BOOL",
      description = "Off, on or both.")
  List<String> snapshots = List.of("false", "true");

  @Mixin Scratch.Options common = new Scratch.Options();

  @Override
  public Integer call() throws Exception {
    Path scratch = common.createFolder();
    System.out.println(
        "| Online accounts | Snapshots | Rounds/s, once running | CPU ms a round | Peak memory, MB"
            + " | Snapshots, bytes a round | Aggregates, bytes a round | Changes, bytes a round |");
    System.out.println("| --- ".repeat(8) + "|");
    // Recent, or the aggregates would expire as they are written.
    Instant genesis = Instant.now().minus(AlgorandConfig.ROUND_TIME.multipliedBy(rounds));
    for (int online : accounts) {
      try (AlgorandChain chain =
              new AlgorandChain(AlgorandConfig.benchmark(1, online).withGenesisTime(genesis));
          AlgorandNode node = AlgorandNode.blockServer(chain)) {
        chain.mine(rounds);
        for (String on : snapshots) {
          measure(chain, node, on, Scratch.folder(scratch, online + "-" + on));
        }
      }
    }
    return 0;
  }

  private void measure(AlgorandChain chain, AlgorandNode node, String snapshotsOn, Path folder)
      throws Exception {
    Running running = new Running(folder.resolve("data"));
    Timeline timeline = new Timeline(rounds);
    ResourceMeter meter = new ResourceMeter();
    List<String> command =
        running
            .command(node.url(), rounds)
            .add("--chain", "algorand", "--stake-snapshots", snapshotsOn)
            .build();
    try (Processes processes = new Processes(folder)) {
      Running.build(processes);
      new Watch(processes, timeline, meter)
          .over(() -> processes.start(command, Map.of()), running::height);
      check(chain, running);
      System.out.printf(
          "| %,d | %s | %,.0f | %.2f | %,d | %s | %s | %s |%n",
          chain.config().onlineAccounts(),
          Boolean.parseBoolean(snapshotsOn) ? "on" : "off",
          timeline.runningRate().orElse(Double.NaN),
          (double) meter.cpu().toMillis() / rounds,
          meter.peakMegabytes(),
          bytesPerRound(running, "snapshots"),
          bytesPerRound(running, "ag"),
          bytesPerRound(running, "(by|rounds)"));
    }
  }

  private void check(AlgorandChain chain, Running running) throws Exception {
    List<String> expected =
        chain.truth().stakes(rounds).entrySet().stream()
            .map(each -> each.getKey() + "\t" + each.getValue())
            .toList();
    String stakes =
        "SELECT address, stake FROM stake_at(round = %d) ORDER BY address".formatted(rounds);
    checkState(running.sql(stakes).equals(expected), "The stakes differ from the ledger's");
    String sums =
        """
        SELECT (SELECT sum(rndsOnline) FROM online_stake_ag100k)
            = (SELECT sum(accounts) FROM stake_rounds WHERE round < %d)
        """
            .formatted((rounds + 321) / 10 * 10);
    checkState(running.sql(sums).equals(List.of("1")), "The aggregates miss or repeat rounds");
  }

  private String bytesPerRound(Running running, String tables) throws Exception {
    String size =
        "SELECT intDiv(sum(bytes_on_disk), %d) FROM system.parts WHERE active AND match(table, '^_stake_%s')";
    return running.sql(size.formatted(rounds, tables)).get(0);
  }
}
