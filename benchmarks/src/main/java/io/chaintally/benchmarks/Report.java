package io.chaintally.benchmarks;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.FormatMethod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The results as Markdown tables.
 *
 * @param figures of these results, and of earlier runs of the other parts
 */
record Report(long seed, List<Run> runs, Map<Part, Figures> figures) {
  private static final String UNKNOWN = "n/a";

  record Run(Part part, Result result, int requests) {
    Timeline timeline() {
      return result.timeline();
    }
  }

  private record Column(String title, Function<Run, String> cell) {}

  private record Ratio(
      String what, Part part, Part base, ToDoubleFunction<Figures> figure, String target) {}

  private static final List<Ratio> RATIOS =
      List.of(
          new Ratio("Rate", Part.CHAINTALLY, Part.ATLAS, Figures::rate, "5 or more"),
          new Ratio("Rate", Part.CHAINTALLY, Part.CRYO, Figures::rate, "about 0.7"),
          new Ratio("Rate", Part.CHAINTALLY_TOKENS, Part.ENVIO, Figures::rate, "3 or more"),
          new Ratio("Rate", Part.CHAINTALLY_TOKEN, Part.ENVIO_TOKEN, Figures::rate, "2 or more"),
          new Ratio(
              "Data on disk", Part.CHAINTALLY, Part.ATLAS, Figures::dataMegabytes, "0.25 or less"),
          new Ratio(
              "Peak memory",
              Part.CHAINTALLY_LONG,
              Part.CHAINTALLY,
              Figures::peakMegabytes,
              "about 1"),
          new Ratio("Rate", Part.CHAINTALLY_LONG, Part.CHAINTALLY, Figures::rate, "0.8 or more"),
          new Ratio(
              "Rate", Part.CHAINTALLY_LATENCY, Part.CHAINTALLY, Figures::rate, "0.8 or more"));

  String markdown() {
    return format(
            "Seed %d, on %d cores (%s). \"Once running\" leaves out the first fifth of the blocks.\n\n",
            seed, Runtime.getRuntime().availableProcessors(), System.getProperty("os.arch"))
        + overview()
        + "\n"
        + stages()
        + "\n"
        + ratios();
  }

  private String overview() {
    List<Column> columns =
        List.of(
            new Column("Run", run -> run.part().toString()),
            new Column("Blocks", run -> format("%,d", run.timeline().blocks())),
            new Column("Start-up, s", run -> format("%.1f", run.timeline().startUpSeconds())),
            new Column("Blocks/s, whole run", run -> format("%.1f", run.timeline().wholeRate())),
            new Column(
                "Once running",
                run ->
                    run.timeline().runningRate().map(rate -> format("%.1f", rate)).orElse(UNKNOWN)),
            new Column(
                "CPU ms a block",
                run -> perBlock(run.result().meter().cpu(), run.timeline().blocks())),
            new Column(
                "Once running",
                run ->
                    onceWarm(
                        run,
                        run.result().meter().byStageOnceWarm().values().stream()
                            .reduce(Duration.ZERO, Duration::plus))),
            new Column(
                "Peak memory, MB", run -> format("%,d", run.result().meter().peakMegabytes())),
            new Column("Data on disk, MB", run -> format("%,d", run.result().disk().data())),
            new Column("Store's folder", run -> format("%,d", run.result().disk().store())),
            new Column("All on disk", run -> format("%,d", run.result().disk().all())),
            new Column("Requests", run -> format("%,d", run.requests())),
            new Column(
                "Node's CPU ms a block",
                run -> perBlock(run.result().nodeCpu(), run.timeline().blocks())),
            new Column(
                "Balances",
                run -> run.result().balances().map(Report::verdict).orElse("keeps none")));
    return table(
        Lists.transform(columns, Column::title),
        Lists.transform(runs, run -> Lists.transform(columns, column -> column.cell().apply(run))));
  }

  private String stages() {
    List<List<String>> rows = new ArrayList<>();
    Set<String> strangers = new TreeSet<>();
    for (Run run : Iterables.filter(runs, run -> run.part().isOurs())) {
      ResourceMeter meter = run.result().meter();
      rows.add(
          row(
              run.part() + ", whole run",
              meter.byStage().values().stream()
                  .map(cpu -> perBlock(cpu, run.timeline().blocks()))));
      rows.add(
          row(
              run.part() + ", once running",
              meter.byStageOnceWarm().values().stream().map(cpu -> onceWarm(run, cpu))));
      strangers.addAll(meter.busyStrangers());
    }
    return table(row("CPU ms a block", Stream.of(Stage.values()).map(Stage::title)), rows)
        + (strangers.isEmpty()
            ? ""
            : "\nOther includes the threads " + String.join(", ", strangers) + ".\n");
  }

  private String ratios() {
    List<List<String>> rows = new ArrayList<>();
    for (Ratio ratio : RATIOS) {
      Figures own = figures.get(ratio.part());
      Figures base = figures.get(ratio.base());
      if (own != null && base != null) {
        rows.add(
            List.of(
                ratio.what(),
                name(ratio.part()),
                name(ratio.base()),
                format(
                    "%.2f", ratio.figure().applyAsDouble(own) / ratio.figure().applyAsDouble(base)),
                ratio.target()));
      }
    }
    return table(List.of("What", "Of", "Against", "Ratio", "Target"), rows);
  }

  private String name(Part part) {
    return part + (runs.stream().anyMatch(run -> run.part() == part) ? "" : " (an earlier run)");
  }

  private static String onceWarm(Run run, Duration cpu) {
    return run.timeline()
        .warmHeight()
        .map(warm -> perBlock(cpu, run.timeline().blocks() - warm))
        .orElse(UNKNOWN);
  }

  private static String perBlock(Duration cpu, long blocks) {
    return format("%.2f", (double) cpu.toMillis() / blocks);
  }

  private static String verdict(Balances.Comparison comparison) {
    return comparison.equal()
        ? format("all %,d right", comparison.expected())
        : format(
            "**wrong in %,d tokens**, such as %s", comparison.differences(), comparison.example());
  }

  private static List<String> row(String first, Stream<String> rest) {
    return Stream.concat(Stream.of(first), rest).toList();
  }

  private static String table(List<String> titles, List<List<String>> rows) {
    return rows.isEmpty()
        ? ""
        : Stream.concat(Stream.of(titles, Collections.nCopies(titles.size(), "---")), rows.stream())
            .map(cells -> "| " + String.join(" | ", cells) + " |\n")
            .collect(Collectors.joining());
  }

  @FormatMethod
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
