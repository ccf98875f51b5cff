package io.chaintally.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The processes of one contestant. Their output goes to a log in its folder. */
final class Processes implements AutoCloseable {
  private static final Duration GRACE = Duration.ofSeconds(60);
  private static final int LOG_LINES_SHOWN = 20;

  private final Path folder;
  private final Path log;
  private final List<Process> started = new ArrayList<>();

  Processes(Path folder) {
    this.folder = folder;
    log = folder.resolve("output.log");
  }

  /** Starts a process that is measured, and has to live until this is closed. */
  void start(List<String> command, Map<String, String> environment) throws IOException {
    ProcessBuilder builder = builder(command);
    builder.environment().putAll(environment);
    started.add(builder.start());
  }

  /** Runs a command to its end, unmeasured. */
  void run(List<String> command) throws IOException, InterruptedException {
    if (builder(command).start().waitFor() != 0) {
      throw failure(String.join(" ", command) + " failed");
    }
  }

  void requireAlive() throws IOException {
    for (Process process : started) {
      if (!process.isAlive()) {
        throw failure("A process ended with code " + process.exitValue());
      }
    }
  }

  IOException failure(String what) throws IOException {
    List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
    List<String> last = lines.subList(Math.max(0, lines.size() - LOG_LINES_SHOWN), lines.size());
    return new IOException(what + ". The log ends:\n" + String.join("\n", last));
  }

  /** Parents come before their children. */
  List<ProcessHandle> withDescendants() {
    return started.stream().map(Process::toHandle).flatMap(Processes::family).toList();
  }

  @Override
  public void close() {
    Lists.reverse(started).forEach(process -> stop(process.toHandle()));
  }

  /** Asks a process to end, then kills whatever is left of it and its descendants. */
  static void stop(ProcessHandle process) {
    List<ProcessHandle> family = family(process).toList();
    process.destroy();
    process.onExit().completeOnTimeout(process, GRACE.toSeconds(), TimeUnit.SECONDS).join();
    family.forEach(ProcessHandle::destroyForcibly);
  }

  static String outputOf(String... command) throws IOException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
  }

  /** Counts allocated blocks rather than lengths, because Kafka's index files are sparse. */
  static long megabytesIn(Path folder) throws IOException {
    String kibibytes =
        Splitter.on('\t').splitToList(outputOf("du", "-sk", folder.toString())).get(0);
    return Math.round(Long.parseLong(kibibytes) * 1024 / 1e6);
  }

  private static Stream<ProcessHandle> family(ProcessHandle process) {
    return Stream.concat(Stream.of(process), process.descendants());
  }

  private ProcessBuilder builder(List<String> command) {
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
  }
}
