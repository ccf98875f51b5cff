package io.chaintally.benchmarks;

import com.google.common.collect.ImmutableList;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The command: makes the chain, races the contestants one after the other, and prints the table.
 */
@Command(
    name = "benchmarks/run",
    description =
        "Measures Chaintally and its peers on a chain shaped like Ethereum's. Needs Linux.",
    subcommands = {StakeBenchmark.class, FaultsBenchmark.class},
    showDefaultValues = true,
    sortOptions = false)
public final class Benchmark implements Callable<Integer> {
  private static final ImmutableList<String> NAMES =
      ImmutableList.of(Chaintally.NAME, Chaintally.NAME_WITH_TRACES, Atlas.NAME, Cryo.NAME);

  @Option(names = "--blocks", description = "The length of the chain.")
  int blocks = 3_000;

  @Option(names = "--seed", description = "Decides the chain's content.")
  long seed = 1;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "NAME",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "Some of chaintally, chaintally-traces, atlas and cryo.")
  List<String> only = new ArrayList<>();

  @Option(names = "--atlas", paramLabel = "PATH", description = "Atlas's atlas-server binary.")
  @Nullable Path atlas;

  @Option(names = "--keep", description = "Keep the scratch folder, with all logs and data.")
  boolean keep;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Benchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Optional<String> mistake = usageMistake();
    if (mistake.isPresent()) {
      System.err.println(mistake.get());
      return CommandLine.ExitCode.USAGE;
    }
    Path scratch = Scratch.create(keep);
    System.err.printf("Mining and rendering %,d blocks in %s%n", blocks, scratch);
    EvmChain chain = new EvmChain(ChainConfig.mainnet(seed));
    chain.mine(blocks);

    List<Result> results = new ArrayList<>();
    boolean failed = false;
    try (EvmNode node = EvmNode.start(chain)) {
      node.prerender(scratch.resolve("node"));
      for (Contestant contestant : contestants()) {
        System.err.println("Running " + contestant.name());
        Path folder = Scratch.folder(scratch, contestant.name());
        try {
          Result result =
              new Race(contestant, new Track(chain, List.of(node), Duration.ZERO, folder)).run();
          results.add(result);
          failed |= contestant instanceof Chaintally && !result.balances().orElseThrow().equal();
        } catch (Exception e) {
          // The others' figures took minutes and are still worth having.
          System.err.println(contestant.name() + " failed: " + e);
          failed = true;
        }
      }
    }
    System.out.print(new Report(blocks, seed, results).markdown());
    return failed ? CommandLine.ExitCode.SOFTWARE : CommandLine.ExitCode.OK;
  }

  private Optional<String> usageMistake() {
    if (blocks < 1) {
      return Optional.of("--blocks must be at least 1");
    } else if (!NAMES.containsAll(only)) {
      return Optional.of("--only takes some of " + String.join(", ", NAMES));
    } else if (atlas == null ? only.contains(Atlas.NAME) : !Files.isExecutable(atlas)) {
      return Optional.of("Give --atlas the path of an atlas-server binary");
    }
    return Optional.empty();
  }

  private List<Contestant> contestants() {
    List<Contestant> all = new ArrayList<>();
    all.add(new Chaintally(false));
    all.add(new Chaintally(true));
    if (atlas != null) {
      all.add(new Atlas(atlas.toAbsolutePath()));
    }
    all.add(new Cryo());
    return all.stream().filter(each -> only.isEmpty() || only.contains(each.name())).toList();
  }
}
