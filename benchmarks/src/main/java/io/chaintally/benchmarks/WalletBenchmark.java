package io.chaintally.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import io.chaintally.simnode.bitcoin.BitcoinChain;
import io.chaintally.simnode.bitcoin.BitcoinConfig;
import io.chaintally.simnode.bitcoin.BitcoinNode;
import io.chaintally.simnode.bitcoin.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "wallet",
    description =
        "Times the wallet's one-shot commands, from the start of ./chaintally to its end.",
    showDefaultValues = true,
    sortOptions = false)
final class WalletBenchmark implements Callable<Integer> {
  /** The shell's `times` ends with its children's user and system time. */
  private static final Pattern CPU = Pattern.compile("(\\d+)m([0-9.]+)s");

  @Option(names = "--addresses", description = "How many are owned: the busiest of the chain.")
  int addresses = 100;

  @Option(names = "--blocks", description = "The length of the chain.")
  int blocks = 1_000;

  @Option(names = "--runs", description = "Each command's time is the median of so many.")
  int runs = 5;

  @Mixin Scratch.Options common = new Scratch.Options();

  private record Run(double seconds, double cpuSeconds, String output) {}

  @Override
  public Integer call() throws Exception {
    if (addresses < 1 || blocks < 1 || runs < 1) {
      System.err.println("--addresses, --blocks and --runs must be at least 1");
      return CommandLine.ExitCode.USAGE;
    }
    Path scratch = common.createFolder();
    BitcoinChain chain = new BitcoinChain(BitcoinConfig.small(1));
    chain.mine(blocks);
    List<String> owned = chain.busiest(Script.Kind.WITNESS_V0_KEYHASH, addresses);
    Files.writeString(scratch.resolve("owned.csv"), "address\n" + String.join("\n", owned));
    Run fill;
    try (BitcoinNode esplora = BitcoinNode.esplora(chain)) {
      run(scratch, "use bitcoin-regtest --provider esplora=" + esplora.url());
      run(scratch, "import owned.csv --as owned");
      run(scratch, "price native BTC/EUR --constant 30000");
      fill = run(scratch, "refresh");
    }
    long transactions = run(scratch, "export").output().lines().count() - 1;
    System.out.printf(
        Locale.ROOT, "%,d addresses with %,d transactions%n%n", owned.size(), transactions);
    System.out.println("| Command | Seconds | CPU seconds |\n| --- | --- | --- |");
    print("The first `refresh`, from Esplora on loopback", List.of(fill));
    for (String command :
        List.of(
            "notes",
            "owned " + owned.get(0),
            "balance",
            "addresses",
            "transactions",
            "neighbours",
            "export")) {
      List<Run> timed = new ArrayList<>();
      while (timed.size() < runs) {
        timed.add(run(scratch, command));
      }
      print("`" + command.replace(owned.get(0), "ADDRESS") + "`", timed);
    }
    Map<String, Long> truth = chain.balances(chain.height());
    long held =
        new ObjectMapper()
            .readTree(run(scratch, "balance --format json").output())
            .at("/data/0/balance")
            .asLong();
    boolean equal =
        held == owned.stream().mapToLong(address -> truth.getOrDefault(address, 0L)).sum();
    System.out.println(equal ? "\nThe balance equals the chain's." : "\nThe balance is DIFFERENT.");
    return equal ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
  }

  private static void print(String name, List<Run> timed) {
    Run median =
        timed.stream()
            .sorted(Comparator.comparingDouble(Run::seconds))
            .toList()
            .get(timed.size() / 2);
    System.out.printf(
        Locale.ROOT, "| %s | %.2f | %.2f |%n", name, median.seconds(), median.cpuSeconds());
  }

  private static Run run(Path scratch, String command) throws IOException, InterruptedException {
    List<String> words =
        new ArrayList<>(List.of("sh", "-c", "\"$@\" >out 2>err && times >cpu", "sh"));
    words.addAll(
        List.of(
            System.getProperty("chaintally.root") + "/chaintally",
            "wallet",
            "--book",
            "wallet.db"));
    Splitter.on(' ').split(command).forEach(words::add);
    long start = System.nanoTime();
    int status = new ProcessBuilder(words).directory(scratch.toFile()).start().waitFor();
    double seconds = (System.nanoTime() - start) / 1e9;
    checkState(status == 0, "%s failed: %s", command, Files.readString(scratch.resolve("err")));
    double cpu =
        CPU.matcher(Files.readString(scratch.resolve("cpu")))
            .results()
            .mapToDouble(
                time -> 60 * Integer.parseInt(time.group(1)) + Double.parseDouble(time.group(2)))
            .sum();
    return new Run(seconds, cpu, Files.readString(scratch.resolve("out")));
  }
}
