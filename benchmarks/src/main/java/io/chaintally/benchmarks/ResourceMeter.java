package io.chaintally.benchmarks;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The CPU time and the peak resident memory of a group of processes, from /proc. */
final class ResourceMeter {
  private static final int MILLISECONDS_PER_TICK = 10;

  /** A line of /proc's stat files, with user and system time together. */
  private record Stat(String name, long own, long ofEndedChildren) {
    static Optional<Stat> in(Path folder) {
      return lines(folder.resolve("stat")).stream()
          .findFirst()
          .map(
              line -> {
                int end = line.lastIndexOf(')');
                List<Long> ticks =
                    Lists.transform(
                        Splitter.on(' ').splitToList(line.substring(end + 2)).subList(11, 15),
                        Long::valueOf);
                return new Stat(
                    line.substring(line.indexOf('(') + 1, end),
                    ticks.get(0) + ticks.get(1),
                    ticks.get(2) + ticks.get(3));
              });
    }
  }

  /** As last seen, so that those that have ended still count. */
  private final Map<Path, Stat> javaThreads = new HashMap<>();

  private long cpuTicks;
  private long javaTicks;
  private long peakKibibytes;
  private Map<Stage, Duration> untilWarm = Map.of();

  void sample(List<ProcessHandle> processes) {
    long ticks = 0;
    long own = 0;
    long shared = 0;
    for (ProcessHandle process : processes) {
      Path folder = Path.of("/proc", String.valueOf(process.pid()));
      if (Stat.in(folder).filter(stat -> stat.name().equals("java")).isPresent()) {
        threadsOf(folder)
            .forEach(thread -> Stat.in(thread).ifPresent(stat -> javaThreads.put(thread, stat)));
        javaTicks = Stat.in(folder).map(Stat::own).orElse(javaTicks);
      }
      ticks += Stat.in(folder).map(stat -> stat.own() + stat.ofEndedChildren()).orElse(0L);
      List<String> status = lines(folder.resolve("status"));
      own += kibibytes(status, "RssAnon:") + kibibytes(status, "RssFile:");
      // Every PostgreSQL process maps the same buffers, which must count once.
      shared = Math.max(shared, kibibytes(status, "RssShmem:"));
    }
    cpuTicks = Math.max(cpuTicks, ticks);
    peakKibibytes = Math.max(peakKibibytes, own + shared);
  }

  /** The warm-up ended at the last sample. */
  void markWarm() {
    untilWarm = byStage();
  }

  Duration cpu() {
    return duration(cpuTicks);
  }

  /** Only Chaintally has stages, but they add up to the whole for any contestant. */
  Map<Stage, Duration> byStage() {
    Map<Stage, Duration> stages = new EnumMap<>(Stage.class);
    Stream.of(Stage.values()).forEach(stage -> stages.put(stage, Duration.ZERO));
    javaThreads
        .values()
        .forEach(
            stat ->
                stages.merge(Stage.ofThread(stat.name()), duration(stat.own()), Duration::plus));
    stages.merge(
        Stage.OTHER,
        duration(javaTicks - javaThreads.values().stream().mapToLong(Stat::own).sum()),
        Duration::plus);
    stages.put(Stage.CLICKHOUSE, duration(cpuTicks - javaTicks));
    return stages;
  }

  Map<Stage, Duration> byStageOnceWarm() {
    Map<Stage, Duration> stages = byStage();
    untilWarm.forEach((stage, early) -> stages.merge(stage, early, Duration::minus));
    return stages;
  }

  /** The threads that fit no stage and used a second or more, for whoever renames one. */
  List<String> busyStrangers() {
    return javaThreads.values().stream()
        .filter(
            stat ->
                Stage.ofThread(stat.name()) == Stage.OTHER && duration(stat.own()).toSeconds() > 0)
        .map(Stat::name)
        .sorted()
        .toList();
  }

  long peakMegabytes() {
    return Math.round(peakKibibytes * 1024 / 1e6);
  }

  private static Duration duration(long ticks) {
    return Duration.ofMillis(ticks * MILLISECONDS_PER_TICK);
  }

  private static long kibibytes(List<String> status, String label) {
    return status.stream()
        .filter(line -> line.startsWith(label))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  private static List<Path> threadsOf(Path process) {
    try {
      return MoreFiles.listFiles(process.resolve("task"));
    } catch (IOException processHasEnded) {
      return List.of();
    }
  }

  private static List<String> lines(Path file) {
    try {
      return Files.readAllLines(file);
    } catch (IOException processHasEnded) {
      return List.of();
    }
  }
}
