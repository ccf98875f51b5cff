package io.chaintally.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.RecordedNode;
import io.chaintally.simnode.evm.Recording;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "routes",
    description =
        "Times each route, asking command, documented SQL query and the example consumer, on chains of several shapes.",
    showDefaultValues = true,
    sortOptions = false)
final class RoutesBenchmark implements Callable<Integer> {
  private static final Path DOCS = Path.of(Running.LAUNCHER).resolveSibling("docs");
  private static final URL ROUTES = Resources.getResource(RoutesBenchmark.class, "routes.txt");
  private static final Pattern SQL = Pattern.compile("```sql\\n(.*?)```", Pattern.DOTALL);
  private static final int REPEATS = 5;

  /** The main benchmark's default, so that both can use one recording. */
  private static final long MAINNET_SEED = 1;

  private record Timed(double millis, long cpuMillis, Shapes shape, String what) {}

  @Option(names = "--shapes", split = ",", paramLabel = "SHAPE", description = "The chains.")
  List<Shapes> shapes = List.of(Shapes.values());

  @Option(names = "--seed", description = "Of the first shape. Each next one has the next seed.")
  long seed = 2;

  @Option(names = "--mainnet-blocks", paramLabel = "N", description = "The length of MAINNET.")
  int mainnetBlocks = Shapes.MAINNET.blocks;

  @Option(
      names = "--cache",
      paramLabel = "DIR",
      description = "Keeps the MAINNET chain (0.3 GB for 1,000 blocks) for later runs.")
  @Nullable Path cache;

  @Option(
      names = "--only-routes",
      description = "Leave out the SQL, the commands and the consumer.")
  boolean onlyRoutes;

  @Mixin Scratch.Options common = new Scratch.Options();

  private final List<Timed> results = new ArrayList<>();
  private final List<String> skipped = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    Path scratch = common.createFolder();
    String libraries = scratch.resolve("python").toString();
    try (Processes pip = new Processes(scratch)) {
      String requirements = DOCS.resolve("examples/requirements.txt").toString();
      pip.run(
          List.of("python3", "-m", "pip", "install", "--target", libraries, "-r", requirements));
    }
    for (Shapes shape : shapes) {
      System.err.println("Indexing and asking " + shape);
      Path folder = Scratch.folder(scratch, shape.name());
      if (shape == Shapes.MAINNET) {
        askRecorded(requireNonNullElse(cache, scratch.resolve("cache")), folder, libraries);
      } else {
        askMined(shape, folder, libraries);
      }
    }
    System.out.println("| ms | Chaintally's CPU ms | Chain | Work |\n| --- | --- | --- | --- |");
    results.sort(Comparator.comparing(Timed::millis).reversed());
    results.forEach(
        each ->
            System.out.printf(
                "| %,.0f | %,d | %s | `%s` |%n",
                each.millis(), each.cpuMillis(), each.shape(), each.what()));
    skipped.forEach(each -> System.out.println("\nSkipped " + each));
    return 0;
  }

  private void askMined(Shapes shape, Path folder, String libraries) throws Exception {
    EvmChain chain = new EvmChain(shape.config(seed + shapes.indexOf(shape)));
    chain.mine(shape.blocks);
    Path genesis = Files.writeString(folder.resolve("genesis.json"), chain.genesisJson());
    try (EvmNode node = EvmNode.start(chain);
        Following chaintally = new Following(folder, node.url(), "--genesis", genesis.toString())) {
      Trial trial = new Trial(shape, chaintally, folder, chain.height());
      trial.compareWith(chain);
      trial.run(libraries);
    }
  }

  private void askRecorded(Path store, Path folder, String libraries) throws Exception {
    Recording chain = Recording.in(store.toAbsolutePath(), MAINNET_SEED, mainnetBlocks, true);
    try (RecordedNode node = new RecordedNode(chain, true, Duration.ZERO);
        Following chaintally =
            new Following(folder, node.url(), "--genesis", chain.genesisFile().toString())) {
      new Trial(Shapes.MAINNET, chaintally, folder, chain.height()).run(libraries);
    }
  }

  /** Asks one chain about its {@link Subjects}. */
  private final class Trial {
    private final Shapes shape;
    private final Following chaintally;
    private final Path folder;
    private final long head;
    private final Subjects subjects;

    Trial(Shapes shape, Following chaintally, Path folder, long head) throws Exception {
      this.shape = shape;
      this.chaintally = chaintally;
      this.folder = folder;
      this.head = head;
      chaintally.awaitHeight(head, Duration.ofMillis(250));
      chaintally.awaitAudits();
      subjects = Subjects.of(chaintally.running(), head);
    }

    void run(String pythonPath) throws Exception {
      List<String> routes = Resources.readLines(ROUTES, UTF_8);
      // Once without timing, so that the first routes do not pay for loading and compiling code.
      for (String route : Iterables.filter(routes, subjects::canFill)) {
        String answer = new String(chaintally.bytes(subjects.fill(route)), UTF_8);
        checkState(!answer.contains("\"NOTOK\""), "%s gave %s", route, answer);
      }
      for (String route : routes) {
        route(route);
      }
      if (!onlyRoutes) {
        queries();
        programs(pythonPath);
      }
    }

    void compareWith(EvmChain chain) throws Exception {
      Ledger past = chain.at(Long.parseLong(subjects.fill("HEIGHT")));
      String token = subjects.fill("TOKEN");
      String address = subjects.fill("HOLDER");
      List<String> top = Answers.richList(chain.head(), token);
      List<String> pastTop = Answers.richList(past, token);
      String holders = "/tokens/TOKEN/holders";
      compare(holders, top, "address");
      compare(holders + "?sort=asc", Lists.reverse(top), "address");
      compare(holders + "?from=MIDDLE", top.subList(top.size() / 2, top.size()), "address");
      compare(holders + "?at=HEIGHT", pastTop, "address");
      compare(holders + "?at=TIME", pastTop, "address");
      String balances = "/addresses/HOLDER/balances";
      compare(balances, Answers.holdings(chain.head().balances(), address), "token");
      compare(balances + "?at=HEIGHT", Answers.holdings(past.balances(), address), "token");
    }

    /** A query that the index refuses on purpose does not apply to this chain. */
    private void queries() throws Exception {
      for (MatchResult block :
          SQL.matcher(Files.readString(DOCS.resolve("sql.md"))).results().toList()) {
        String query = block.group(1);
        String name = query.lines().findFirst().orElseThrow() + " …";
        String answer = chaintally.running().sql(query).toString();
        if (answer.contains("FUNCTION_THROW_IF_VALUE_IS_NON_ZERO")) {
          skipped.add("`%s` on %s, which the index refuses.".formatted(name, shape));
        } else {
          checkState(!answer.contains("DB::Exception"), "%s gave %s", name, answer);
          time(name, REPEATS, () -> chaintally.running().sql(query));
        }
      }
    }

    private void programs(String pythonPath) throws Exception {
      for (String command :
          List.of("status", "tokens", "holders TOKEN", "balance HOLDER", "verify TOKEN")) {
        program(
            "chaintally " + command,
            List.of(Running.LAUNCHER),
            subjects.fill(command).split(" ", -1));
      }
      program("chaintally sql", List.of(Running.LAUNCHER), "sql", "SELECT * FROM status");
      String script = DOCS.resolve("examples/balances.py").toString();
      List<String> consumer =
          List.of("env", "PYTHONPATH=" + pythonPath, "python3", script, Running.NETWORK);
      String last = "--wait-for=" + head;
      program("balances.py", consumer, last);
      program("balances.py --snapshot", consumer, last, "--snapshot");
    }

    private void program(String name, List<String> start, String... words) throws Exception {
      List<String> command =
          ImmutableList.<String>builder()
              .addAll(start)
              .add(words)
              .add("--data", chaintally.running().data().toString())
              .build();
      try (Processes processes = new Processes(Files.createTempDirectory(folder, "program"))) {
        time(
            name,
            1,
            () -> {
              processes.run(command);
              return command;
            });
      }
    }

    private void compare(String route, List<String> truth, String key) throws Exception {
      checkState(
          Answers.rows(chaintally.get(subjects.fill(route)), key, "balance")
              .equals(truth.stream().limit(100).toList()),
          "%s differs from the ledger on %s",
          route,
          shape);
    }

    /** Each added & makes it another request to the cache of answers. */
    private void route(String route) throws Exception {
      if (!subjects.canFill(route)) {
        skipped.add("`%s` on %s, which has nothing to ask it about.".formatted(route, shape));
        return;
      }
      StringBuilder path = new StringBuilder(subjects.fill(route));
      path.append(route.contains("?") ? "" : "?");
      time(route, REPEATS, () -> chaintally.bytes(path.append('&').toString()));
    }

    private void time(String what, int repeats, Callable<?> work) throws Exception {
      Timings timings = new Timings();
      Duration before = chaintally.cpu();
      for (int i = 0; i < repeats; i++) {
        timings.time(work);
      }
      long cpu = chaintally.cpu().minus(before).toMillis() / repeats;
      results.add(new Timed(timings.percentile(50), cpu, shape, what));
    }
  }
}
