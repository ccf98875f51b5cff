package io.chaintally.benchmarks;

import com.google.errorprone.annotations.FormatMethod;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The results as a Markdown table. */
record Report(int blocks, long seed, List<Result> results) {
  private static final String UNKNOWN = "n/a";

  private record Column(String title, Function<Result, String> cell) {}

  String markdown() {
    List<Column> columns = columns();
    StringBuilder text = new StringBuilder();
    text.append(
        format(
            "%,d blocks from seed %d, on %d cores (%s).\n\n",
            blocks,
            seed,
            Runtime.getRuntime().availableProcessors(),
            System.getProperty("os.arch")));
    text.append(row(columns, Column::title)).append(row(columns, column -> "---"));
    results.forEach(result -> text.append(row(columns, column -> column.cell().apply(result))));
    return text.toString();
  }

  private List<Column> columns() {
    return List.of(
        new Column("Indexer", Result::name),
        new Column("Start-up, s", result -> decimal(result.timeline().startUpSeconds())),
        new Column("Blocks/s, whole run", result -> decimal(result.timeline().wholeRate())),
        new Column(
            "Once running",
            result -> result.timeline().runningRate().map(Report::decimal).orElse(UNKNOWN)),
        new Column("Once running, x Atlas", this::ratioToAtlas),
        new Column("CPU ms a block", result -> perBlock(result.cpu())),
        new Column("Peak memory, MB", result -> format("%,d", result.peakMegabytes())),
        new Column("Data on disk, MB", result -> format("%,d", result.disk().data())),
        new Column("All on disk, MB", result -> format("%,d", result.disk().all())),
        new Column("Node's CPU ms a block", result -> perBlock(result.nodeCpu())),
        new Column(
            "Balances", result -> result.balances().map(Report::verdict).orElse("keeps none")));
  }

  private String ratioToAtlas(Result result) {
    return results.stream()
        .filter(other -> other.name().equals(Atlas.NAME))
        .findFirst()
        .flatMap(atlas -> atlas.timeline().runningRate())
        .flatMap(atlas -> result.timeline().runningRate().map(rate -> format("%.2f", rate / atlas)))
        .orElse(UNKNOWN);
  }

  private String perBlock(Duration cpu) {
    return decimal((double) cpu.toMillis() / blocks);
  }

  private static String verdict(Balances.Comparison comparison) {
    return comparison.equal()
        ? format("all %,d right", comparison.expected())
        : format("**%,d wrong**: %s", comparison.differences(), comparison.example());
  }

  private static String row(List<Column> columns, Function<Column, String> cell) {
    return columns.stream().map(cell).collect(Collectors.joining(" | ", "| ", " |\n"));
  }

  private static String decimal(double value) {
    return format("%.1f", value);
  }

  @FormatMethod
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
