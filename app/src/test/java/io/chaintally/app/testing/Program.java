package io.chaintally.app.testing;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A child process. It writes to files, so that it never waits for a reader. */
public final class Program implements AutoCloseable {
  private final Path output;
  private final Path errors;
  private final Process process;

  public Program(Path directory, Map<String, String> environment, List<String> command)
      throws IOException {
    Path logs = Files.createDirectories(Path.of("target", "test-programs"));
    output = Files.createTempFile(logs, null, ".out");
    errors = Files.createTempFile(logs, null, ".err");
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    builder.environment().putAll(environment);
    process = builder.redirectOutput(output.toFile()).redirectError(errors.toFile()).start();
  }

  @CanIgnoreReturnValue
  public static String run(Path directory, String... command)
      throws IOException, InterruptedException {
    try (Program program = new Program(directory, Map.of(), List.of(command))) {
      return program.awaitSuccess();
    }
  }

  public int awaitExit() throws IOException, InterruptedException {
    checkState(process.waitFor(4, MINUTES), "The program did not end: %s", errors());
    return process.exitValue();
  }

  /** Returns the standard output. */
  public String awaitSuccess() throws IOException, InterruptedException {
    checkState(awaitExit() == 0, "The program failed: %s", errors());
    return Files.readString(output);
  }

  /** Waits until either stream has matching text. */
  @CanIgnoreReturnValue
  public MatchResult awaitText(String regex) {
    Pattern pattern = Pattern.compile(regex);
    return await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              checkState(process.isAlive(), "The program ended: %s", errors());
              return pattern.matcher(Files.readString(output) + errors()).results().findFirst();
            },
            match -> match.isPresent())
        .orElseThrow();
  }

  public String errors() throws IOException {
    return Files.readString(errors);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
