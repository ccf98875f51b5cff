package io.chaintally.benchmarks;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The CPU time and the peak resident memory of a group of processes, from /proc. */
final class ResourceMeter {
  private static final int MILLISECONDS_PER_TICK = 10;

  private long cpuTicks;
  private long peakKibibytes;

  void sample(List<ProcessHandle> processes) {
    long ticks = 0;
    long own = 0;
    long shared = 0;
    for (ProcessHandle process : processes) {
      Path folder = Path.of("/proc", String.valueOf(process.pid()));
      List<String> status = lines(folder.resolve("status"));
      ticks += lines(folder.resolve("stat")).stream().mapToLong(ResourceMeter::ticks).sum();
      own += kibibytes(status, "RssAnon:") + kibibytes(status, "RssFile:");
      // Every PostgreSQL process maps the same buffers, which must count once.
      shared = Math.max(shared, kibibytes(status, "RssShmem:"));
    }
    cpuTicks = Math.max(cpuTicks, ticks);
    peakKibibytes = Math.max(peakKibibytes, own + shared);
  }

  Duration cpu() {
    return Duration.ofMillis(cpuTicks * MILLISECONDS_PER_TICK);
  }

  long peakMegabytes() {
    return Math.round(peakKibibytes * 1024 / 1e6);
  }

  /** User and system time, with those of the children that have ended. */
  private static long ticks(String stat) {
    List<String> afterName =
        Splitter.on(' ').splitToList(stat.substring(stat.lastIndexOf(')') + 2));
    return afterName.subList(11, 15).stream().mapToLong(Long::parseLong).sum();
  }

  private static long kibibytes(List<String> status, String label) {
    return status.stream()
        .filter(line -> line.startsWith(label))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  private static List<String> lines(Path file) {
    try {
      return Files.readAllLines(file);
    } catch (IOException processHasEnded) {
      return List.of();
    }
  }
}
