package io.chaintally.app.testing;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import io.chaintally.app.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Chaintally as a process of its own, as a user runs it. */
public final class Chaintally implements AutoCloseable {
  public static final List<String> FREE_PORTS =
      List.of("--port", "0", "--kafka-port", "0", "--clickhouse-port", "0");

  public record Outcome(int status, String out, String err) {}

  private final Process process;
  private final Path out = Files.createTempFile(Path.of("target"), "out", ".txt");
  private final Path err = Files.createTempFile(Path.of("target"), "err", ".txt");

  /** Lists among the arguments are spread. */
  public Chaintally(Map<String, String> variables, Object... arguments) throws IOException {
    List<String> command = new ArrayList<>(java(Main.class));
    for (Object argument : arguments) {
      (argument instanceof List<?> list ? list : List.of(argument))
          .forEach(each -> command.add(each.toString()));
    }
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
    // Tests poll faster than a client may, on a machine that can be slow.
    builder.environment().put("CHAINTALLY_NO_THROTTLE", "true");
    builder.environment().put("CHAINTALLY_REQUEST_TIMEOUT", "60");
    builder.environment().putAll(variables);
    process = builder.start();
    // Nobody answers a question.
    process.getOutputStream().close();
  }

  /** The command that runs a class of this build. */
  public static List<String> java(Class<?> main) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-Xmx1g",
        "-cp",
        System.getProperty("java.class.path"),
        main.getName());
  }

  public static Chaintally start(Object... arguments) throws IOException {
    return new Chaintally(Map.of(), arguments);
  }

  public static Outcome run(Object... arguments) throws Exception {
    try (Chaintally program = start(arguments)) {
      return program.outcome();
    }
  }

  public void awaitOutput(String text) {
    await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () -> {
              boolean alive = process.isAlive();
              String output = Files.readString(out) + Files.readString(err);
              checkState(alive || output.contains(text), "It ended with: %s", output);
              return output.contains(text);
            });
  }

  /** Waits for a pattern on standard error, and returns its first group. */
  public String awaitMatch(String regex) {
    Pattern pattern = Pattern.compile(regex);
    return await()
        .atMost(Duration.ofMinutes(2))
        .failFast(this::assertRunning)
        .until(
            () -> pattern.matcher(Files.readString(err)).results().findFirst(), Optional::isPresent)
        .orElseThrow()
        .group(1);
  }

  public void assertRunning() {
    assertThat(process.isAlive()).as(() -> "It ended with: " + contentOf(err.toFile())).isTrue();
  }

  public void signal(String name) throws IOException, InterruptedException {
    Program.run(Path.of("."), "sh", "-c", "kill -%s %d".formatted(name, process.pid()));
  }

  /** As a service manager stops it. A test's own process may have Ctrl-C's signal turned off. */
  public Outcome stop() throws Exception {
    process.toHandle().destroy();
    return outcome();
  }

  public Outcome outcome() throws Exception {
    assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("it ends").isTrue();
    return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
  }

  /** Kills it, and waits until its ClickHouse has noticed. */
  @Override
  public void close() {
    List<ProcessHandle> children = process.children().toList();
    process.destroyForcibly().onExit().join();
    await()
        .atMost(Duration.ofSeconds(30))
        .until(() -> children.stream().noneMatch(child -> child.info().command().isPresent()));
  }
}
