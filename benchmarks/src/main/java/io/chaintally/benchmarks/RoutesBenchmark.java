package io.chaintally.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.chaintally.simnode.evm.Addresses;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.TokenKind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "routes",
    description =
        "Times each route, asking command, documented SQL query and the example consumer, on chains of several shapes.",
    showDefaultValues = true,
    sortOptions = false)
final class RoutesBenchmark implements Callable<Integer> {
  private static final Path DOCS = Path.of(Running.LAUNCHER).resolveSibling("docs");
  private static final Pattern SQL = Pattern.compile("```sql\\n(.*?)```", Pattern.DOTALL);
  private static final int REPEATS = 3;

  private record Timed(double millis, long cpuMillis, Shapes shape, String what) {}

  @Option(names = "--shapes", split = ",", paramLabel = "SHAPE", description = "The chains.")
  List<Shapes> shapes = List.of(Shapes.values());

  @Option(names = "--seed", description = "Of the first shape. Each next one has the next seed.")
  long seed = 2;

  @Option(names = "--keep", description = "Keep the scratch folder, with all logs and data.")
  boolean keep;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  private final List<Timed> results = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    Path scratch = Scratch.create(keep);
    String libraries = scratch.resolve("python").toString();
    try (Processes pip = new Processes(scratch)) {
      String requirements = DOCS.resolve("examples/requirements.txt").toString();
      pip.run(
          List.of("python3", "-m", "pip", "install", "--target", libraries, "-r", requirements));
    }
    for (Shapes shape : shapes) {
      System.err.println("Indexing and asking " + shape);
      EvmChain chain = new EvmChain(shape.config(seed + shapes.indexOf(shape)));
      chain.mine(shape.blocks);
      Path folder = Scratch.folder(scratch, shape.name());
      Path genesis = Files.writeString(folder.resolve("genesis.json"), chain.genesisJson());
      try (EvmNode node = EvmNode.start(chain);
          Following chaintally = new Following(folder, node, "--genesis", genesis.toString())) {
        chaintally.awaitHeight(chain.height(), Duration.ofMillis(250));
        Trial trial = new Trial(shape, chain, chaintally, folder);
        trial.routes();
        trial.queries();
        trial.programs(libraries);
      }
    }
    System.out.println("| ms | Chaintally's CPU ms | Chain | Work |\n| --- | --- | --- | --- |");
    results.sort(Comparator.comparing(Timed::millis).reversed());
    results.forEach(
        each ->
            System.out.printf(
                "| %,.0f | %,d | %s | `%s` |%n",
                each.millis(), each.cpuMillis(), each.shape(), each.what()));
    return 0;
  }

  /** Asks one chain about its busiest token and its busiest address. */
  private final class Trial {
    private final Shapes shape;
    private final EvmChain chain;
    private final Following chaintally;
    private final Path folder;
    private final Ledger past;
    private final String token;
    private final String address;

    Trial(Shapes shape, EvmChain chain, Following chaintally, Path folder) {
      this.shape = shape;
      this.chain = chain;
      this.chaintally = chaintally;
      this.folder = folder;
      past = chain.at(chain.height() / 2);
      token = past.tokens(TokenKind.ERC20).get(0).address();
      Multiset<String> receivers = HashMultiset.create();
      for (long height = 1; height <= chain.height(); height++) {
        chain.at(height).transfers().forEach(transfer -> receivers.add(transfer.to()));
      }
      receivers.setCount(Addresses.ZERO, 0);
      address = Multisets.copyHighestCountFirst(receivers).asList().get(0);
    }

    void routes() throws Exception {
      List<String> top = Answers.richList(chain.head(), token);
      List<String> pastTop = Answers.richList(past, token);
      String holders = "/tokens/TOKEN/holders";
      list(holders, top, "address", "balance");
      list(holders + "?sort=asc", Lists.reverse(top), "address", "balance");
      list(
          holders + "?from=" + top.size() / 2,
          top.subList(top.size() / 2, top.size()),
          "address",
          "balance");
      list(holders + "?at=HEIGHT", pastTop, "address", "balance");
      list(holders + "?at=" + past.time(), pastTop, "address", "balance");
      String balances = "/addresses/ADDRESS/balances";
      list(balances, Answers.holdings(chain.head().balances(), address), "token", "balance");
      list(balances + "?at=HEIGHT", Answers.holdings(past.balances(), address), "token", "balance");
      for (String route :
          List.of(
              "/status",
              "/blocks/HEIGHT",
              "/tokens",
              "/tokens?search=ha",
              "/tokens/TOKEN",
              "/tokens/TOKEN?at=HEIGHT",
              "/addresses/ADDRESS/changes",
              "/addresses/ADDRESS/changes?token=TOKEN",
              "/snapshot")) {
        route(route);
      }
    }

    void queries() throws Exception {
      for (MatchResult block :
          SQL.matcher(Files.readString(DOCS.resolve("sql.md"))).results().toList()) {
        String query = block.group(1);
        String name = query.lines().findFirst().orElseThrow() + " …";
        time(
            name,
            REPEATS,
            () -> {
              List<String> rows = chaintally.running().sql(query);
              checkState(!rows.toString().contains("DB::Exception"), "%s gave %s", name, rows);
              return rows;
            });
      }
    }

    void programs(String pythonPath) throws Exception {
      for (String command :
          List.of("status", "tokens", "holders TOKEN", "balance ADDRESS", "verify TOKEN")) {
        program("chaintally " + command, List.of(Running.LAUNCHER), filled(command).split(" ", -1));
      }
      program("chaintally sql", List.of(Running.LAUNCHER), "sql", "SELECT * FROM status");
      String script = DOCS.resolve("examples/balances.py").toString();
      List<String> consumer =
          List.of("env", "PYTHONPATH=" + pythonPath, "python3", script, Running.NETWORK);
      String last = "--wait-for=" + chain.height();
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

    private void list(String route, List<String> truth, String... fields) throws Exception {
      route(route);
      checkState(
          Answers.rows(chaintally.get(filled(route)), fields)
              .equals(truth.stream().limit(100).toList()),
          "%s differs from the ledger on %s",
          route,
          shape);
    }

    /** Each added & makes it another request to the cache of answers. */
    private void route(String route) throws Exception {
      StringBuilder path = new StringBuilder(filled(route)).append(route.contains("?") ? "" : "?");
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

    private String filled(String text) {
      return text.replace("TOKEN", token)
          .replace("ADDRESS", address)
          .replace("HEIGHT", Long.toString(past.height()));
    }
  }
}
