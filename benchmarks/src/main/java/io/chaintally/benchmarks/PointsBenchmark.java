package io.chaintally.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.io.Resources;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "points",
    description = "Measures a year's points of a token that is written into the tables by formula.",
    showDefaultValues = true,
    sortOptions = false)
final class PointsBenchmark implements Callable<Integer> {
  private static final String TOKEN = "0x" + "55".repeat(20);
  private static final long BLOCK_SECONDS = 12;
  private static final long YEAR_SECONDS = 365 * 86_400;
  private static final int CHECKED_EVERY = 997;
  private static final String PROGRAMME =
      """
      name: year
      start: 2025-01-01
      end: 2026-01-01
      assets:
        - {network: %s, token: %s, price: 1234.56, multiplier: 1.5}
      """
          .formatted(Running.NETWORK, TOKEN);
  private static final BigDecimal RATE = new BigDecimal("1851.84");

  /** The same as the methods below. */
  private static final String FORMULAS =
      """
      x -> bitXor(x * 11400714819323198485, bitShiftRight(x * 11400714819323198485, 29)) * 13787848793156543929 AS mix,
      x -> lower(hex(reinterpretAsFixedString(byteSwap(x)))) AS digits,
      x -> concat('0x', digits(mix(x)), digits(mix(mix(x))), digits(toUInt32(x))) AS address_of,
      (x, s) -> toUInt64(1 + s * {stride:UInt64} + bitShiftRight(mix(x * 1024 + s), 1) % {stride:UInt64}) AS height_of,
      (x, s) -> toInt256(1 + bitShiftRight(mix(x * 1024 + toUInt64(s)), 34)) * 1234567890123 AS balance_of,
      x -> toDateTime64('2025-01-01 00:00:00', 0, 'UTC') + 12 * x AS time_of
      """;

  @Option(names = "--holders", description = "Each holds all year from its first change on.")
  int holders = 300_000;

  @Option(names = "--changes-each", description = "Spread over the year.")
  int changes = 10;

  @Mixin Scratch.Options common = new Scratch.Options();

  @Override
  public Integer call() throws Exception {
    Path folder = common.createFolder();
    try (EvmNode node = EvmNode.start(new EvmChain(ChainConfig.small(1)));
        Following chaintally = new Following(folder, node.url())) {
      fill(chaintally);
    }
    Files.writeString(folder.resolve("year.yaml"), PROGRAMME);
    System.out.printf(
        "%,d holders, %,d changes, %,d blocks%n%n",
        holders, (long) holders * changes, YEAR_SECONDS / BLOCK_SECONDS);
    System.out.println(
        "| Command | Seconds | CPU seconds | Peak memory, MB |\n| --- | --- | --- | --- |");
    Path whole = measure(folder, "The year, as CSV", "export");
    check(whole);
    measure(folder, "The year, as a Merkle tree", "export", "--format=merkle");
    measure(folder, "One batch of 364 days", "batch", "--until=2025-12-31");
    measure(folder, "The last day's batch", "batch", "--until=2026-01-01");
    Path batched = measure(folder, "That batch, as CSV", "export", "--batch=latest");
    checkState(Files.mismatch(whole, batched) < 0, "The batches differ from the whole year");
    return 0;
  }

  private void fill(Following chaintally) throws IOException, InterruptedException {
    String script = Resources.toString(Resources.getResource(getClass(), "points-year.sql"), UTF_8);
    for (String statement : Splitter.on(";\n").omitEmptyStrings().split(script)) {
      for (int step = 0; step < (statement.contains("{step:") ? changes : 1); step++) {
        chaintally.write(
            statement.replace("$formulas", FORMULAS),
            Map.of(
                "token",
                TOKEN,
                "holders",
                holders,
                "step",
                step,
                "stride",
                stride(),
                "blocks",
                YEAR_SECONDS / BLOCK_SECONDS));
      }
    }
  }

  /** With nothing else running, so that the command starts its own ClickHouse, which counts. */
  @CanIgnoreReturnValue
  private static Path measure(Path folder, String label, String... words)
      throws IOException, InterruptedException {
    Path output = Files.createTempFile(folder, "output", ".txt");
    List<String> command = new ArrayList<>(List.of(Running.LAUNCHER, "points"));
    command.addAll(List.of(words));
    command.addAll(List.of("year.yaml", "--data=data"));
    ResourceMeter meter = new ResourceMeter();
    Stopwatch clock = Stopwatch.createStarted();
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(output.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    while (!process.waitFor(100, TimeUnit.MILLISECONDS)) {
      meter.sample(Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList());
    }
    checkState(process.exitValue() == 0, "%s failed", command);
    System.out.printf(
        "| %s | %.1f | %.1f | %,d |%n",
        label,
        clock.elapsed().toMillis() / 1e3,
        meter.cpu().toMillis() / 1e3,
        meter.peakMegabytes());
    return output;
  }

  private void check(Path export) throws IOException {
    Set<String> expected = new HashSet<>();
    for (int holder = 0; holder < holders; holder += CHECKED_EVERY) {
      expected.add(HugeToken.address(holder) + "," + points(holder));
    }
    List<String> lines = Files.readAllLines(export);
    lines.forEach(line -> expected.remove(line.substring(0, line.lastIndexOf(','))));
    checkState(
        expected.isEmpty() && lines.size() == holders + 1, "The points differ from the formula's");
  }

  private String points(int holder) {
    BigInteger sum = BigInteger.ZERO;
    for (int step = 0; step < changes; step++) {
      long end = step + 1 < changes ? second(holder, step + 1) : YEAR_SECONDS;
      long units = 1 + (HugeToken.mix(holder * 1024L + step) >>> 34);
      sum =
          sum.add(
              BigInteger.valueOf(units * (end - second(holder, step)))
                  .multiply(BigInteger.valueOf(1_234_567_890_123L)));
    }
    return new BigDecimal(sum, 18)
        .multiply(RATE)
        .divide(BigDecimal.valueOf(86_400), 18, RoundingMode.DOWN)
        .stripTrailingZeros()
        .toPlainString();
  }

  private long second(int holder, int step) {
    return BLOCK_SECONDS
        * (1 + step * stride() + (HugeToken.mix(holder * 1024L + step) >>> 1) % stride());
  }

  private long stride() {
    return (YEAR_SECONDS / BLOCK_SECONDS - 1) / changes;
  }
}
