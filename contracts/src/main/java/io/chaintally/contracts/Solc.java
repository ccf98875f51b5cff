package io.chaintally.contracts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Resources;
import io.chaintally.files.Text;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the compiler's WebAssembly build in a Node.js process of its own. That build is the same on
 * every processor, and has no file system.
 *
 * @param node the program
 * @param time for one run
 * @param megabytes for the compiler's memory, and as much again for Node's heap
 */
public record Solc(String node, Duration time, int megabytes) {
  private static final Logger LOG = LoggerFactory.getLogger(Solc.class);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int MAX_RESULT_BYTES = 4 << 20;
  private static final int PAGES_IN_A_MEGABYTE = 16;

  // The exit codes of solc.js.
  private static final int REFUSED = 20;
  private static final int TIMED_OUT = 21;

  /** How the input is changed first. */
  enum Variant {
    AS_GIVEN,
    /** Without the libraries' addresses. */
    UNLINKED,
    /** With a line break after each source. */
    RETOUCHED
  }

  /**
   * What came of a compile.
   *
   * @param sizes of the first few contracts' code, in words for a message
   * @param candidates the contracts whose code has the deployed size
   */
  record Output(List<String> sizes, List<Compiled> candidates) {}

  record Task(
      String source,
      Target target,
      Variant variant,
      @Nullable String compiler,
      long milliseconds,
      int codeBytes,
      @Nullable List<String> kept) {}

  /** Fails unless Node.js runs and is new enough. */
  public void check() {
    String remedy = "Install Node.js 18 or newer, or name it with --solc-node";
    try {
      Process process =
          process("process.exit(parseInt(process.versions.node) >= 18 ? 0 : 1)").start();
      if (process.onExit().join().exitValue() != 0) {
        throw new Failure("The Node.js that runs the compiler is too old or broken", remedy);
      }
    } catch (IOException e) {
      throw new Failure("Node.js, which runs the compiler, was not found", remedy, e);
    }
  }

  Output compile(Path compiler, Path source, Target target, Variant variant, int codeBytes)
      throws IOException, InterruptedException {
    try (Spool result = new Spool()) {
      run(
          new Task(
              source.toString(),
              target,
              variant,
              compiler.toString(),
              time.toMillis(),
              codeBytes,
              null),
          result.file());
      if (Files.size(result.file()) > MAX_RESULT_BYTES) {
        throw new Rejection("The compiler's answer is larger than 4 MiB. Name one contract.");
      }
      return JSON.readValue(result.file().toFile(), Output.class);
    }
  }

  /** Writes the standard JSON with only these sources. Others could mislead, and prove nothing. */
  void trim(Path source, Target target, Variant variant, List<String> kept, Path result)
      throws IOException, InterruptedException {
    run(new Task(source.toString(), target, variant, null, 0, 0, kept), result);
    if (Files.size(result) > Spool.MAX_BYTES) {
      throw new Rejection("As standard JSON, the contract's sources are larger than 50 MiB.");
    }
  }

  private void run(Task task, Path result) throws IOException, InterruptedException {
    Process process =
        process(script("input.js") + script("solc.js")).redirectOutput(result.toFile()).start();
    try {
      try (OutputStream in = process.getOutputStream()) {
        JSON.writeValue(in, task);
      }
      int exit = process.waitFor(time.toMillis(), MILLISECONDS) ? process.exitValue() : TIMED_OUT;
      if (exit != 0) {
        throw rejection(exit, result);
      }
    } finally {
      process.destroyForcibly().onExit().join();
    }
  }

  private Rejection rejection(int exit, Path result) throws IOException {
    if (exit == TIMED_OUT) {
      return new Rejection(
          "The compile took longer than this server's limit of %d s.".formatted(time.toSeconds()));
    }
    String said;
    try (InputStream text = Files.newInputStream(result)) {
      said = new String(text.readNBytes(8000), UTF_8);
    }
    if (exit == REFUSED) {
      return new Rejection(said.lines().map(Text::harmless).collect(Collectors.joining("\n")));
    }
    LOG.warn("A compile ended with status {}: {}", exit, Text.harmless(Text.shortened(said)));
    return new Rejection(
        "The compiler crashed. It may need more than this server's limit of %d MB, or be older than 0.4.11."
            .formatted(megabytes));
  }

  private ProcessBuilder process(String script) {
    ProcessBuilder builder =
        new ProcessBuilder(
                node,
                "--max-old-space-size=" + megabytes,
                "--wasm-max-mem-pages=" + megabytes * PAGES_IN_A_MEGABYTE,
                "--eval",
                script)
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    // The server's own variables can hold keys.
    builder.environment().keySet().retainAll(Set.of("PATH"));
    return builder;
  }

  private static String script(String name) throws IOException {
    return Resources.toString(Resources.getResource(Solc.class, name), UTF_8);
  }
}
