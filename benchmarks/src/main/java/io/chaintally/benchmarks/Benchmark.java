package io.chaintally.benchmarks;

import static java.util.Objects.requireNonNullElse;

import io.chaintally.simnode.evm.RecordedNode;
import io.chaintally.simnode.evm.Recording;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The command: makes the chain, races the contestants one after the other, and prints the table.
 */
@Command(
    name = "benchmarks/run",
    description =
        "Measures Chaintally and its peers on a chain shaped like Ethereum's. Needs Linux.",
    subcommands = {
      StakeBenchmark.class,
      HathorBenchmark.class,
      BitcoinBenchmark.class,
      CosmosBenchmark.class,
      FaultsBenchmark.class,
      PointsBenchmark.class,
      ApiBenchmark.class,
      RoutesBenchmark.class,
      WalletBenchmark.class
    },
    showDefaultValues = true,
    sortOptions = false)
public final class Benchmark implements Callable<Integer> {

  private static final int LENGTH_FACTOR = 10;
  private static final int SHORTEST_LONG_CHAIN = 20_000;

  @Option(names = "--blocks", description = "The length of the chain.")
  int blocks = 3_000;

  @Option(
      names = "--long-blocks",
      paramLabel = "N",
      description =
          "The length for the long run and for one token. Default: ten times --blocks, and at least 20,000.")
  @Nullable Integer longBlocks;

  @Option(names = "--seed", description = "Decides the chain's content.")
  long seed = 1;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PART",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "Some of ${COMPLETION-CANDIDATES}.")
  List<Part> only = new ArrayList<>();

  @Option(names = "--atlas", paramLabel = "PATH", description = "Atlas's atlas-server binary.")
  @Nullable Path atlas;

  @Option(
      names = "--cache",
      paramLabel = "DIR",
      description =
          "Keeps the chains (0.3 GB for 1,000 blocks), the peers' programs and each part's last figures for later runs.")
  @Nullable Path cache;

  @Mixin Scratch.Options common = new Scratch.Options();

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
    Path scratch = common.createFolder();
    Path store = requireNonNullElse(cache, scratch.resolve("cache")).toAbsolutePath();
    List<Report.Run> runs = new ArrayList<>();
    Map<Part, Figures> figures = new EnumMap<>(Part.class);
    boolean failed = false;
    for (Part part : Part.values()) {
      Path saved = store.resolve("figures/%s-%d-%d.json".formatted(part, seed, lengthOf(part)));
      if (only.isEmpty() ? part != Part.ATLAS || atlas != null : only.contains(part)) {
        Files.deleteIfExists(saved);
        try {
          Report.Run run = race(part, store, Scratch.folder(scratch, part.toString()));
          runs.add(run);
          boolean right = run.result().balances().map(Balances.Comparison::equal).orElse(true);
          failed |= part.isOurs() && !right;
          Optional<Figures> own = Figures.of(run.result());
          if (right && own.isPresent()) {
            own.get().write(saved);
          }
        } catch (Exception e) {
          // The others' figures took minutes and are still worth having.
          System.err.println(part + " failed: " + e);
          failed = true;
        }
      }
      Figures.read(saved).ifPresent(found -> figures.put(part, found));
    }
    System.out.print(new Report(seed, runs, figures).markdown());
    return failed ? CommandLine.ExitCode.SOFTWARE : CommandLine.ExitCode.OK;
  }

  private Report.Run race(Part part, Path store, Path folder) throws Exception {
    Recording chain = Recording.in(store, seed, lengthOf(part), !part.takesLongChain());
    Balances truth = new Balances();
    chain.forEachBalance(truth::add);
    System.err.println("Running " + part + " in " + folder);
    try (RecordedNode node = new RecordedNode(chain, part.takesTraces(), part.latency())) {
      Track track =
          new Track(
              List.of(node.url()),
              chain.height(),
              truth.only(part.tokens(chain)::contains),
              folder);
      Result result = new Race(part.contestant(chain, store, atlas), track).run();
      if (!common.keep) {
        Scratch.remove(folder);
      }
      return new Report.Run(part, result, node.requests());
    }
  }

  private int lengthOf(Part part) {
    return part.takesLongChain()
        ? requireNonNullElse(longBlocks, Math.max(SHORTEST_LONG_CHAIN, LENGTH_FACTOR * blocks))
        : blocks;
  }

  private Optional<String> usageMistake() {
    if (blocks < 1 || lengthOf(Part.CHAINTALLY_LONG) < 1) {
      return Optional.of("--blocks and --long-blocks must be at least 1");
    } else if (atlas == null ? only.contains(Part.ATLAS) : !Files.isExecutable(atlas)) {
      return Optional.of("Give --atlas the path of an atlas-server binary");
    }
    return Optional.empty();
  }
}
