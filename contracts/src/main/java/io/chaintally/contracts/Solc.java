package io.chaintally.contracts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.io.Resources;
import io.chaintally.files.Text;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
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
  private static final int PAGES_IN_A_MEGABYTE = 16;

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

  /** From a file of standard JSON to another. */
  void compile(Path compiler, Path input, Path output) throws IOException, InterruptedException {
    String script = Resources.toString(Resources.getResource(Solc.class, "solc.js"), UTF_8);
    ProcessBuilder builder = process(script);
    // Its own limit is the later one, and only ends a compile whose server was killed.
    builder
        .command()
        .addAll(List.of(compiler.toString(), Long.toString(time.plusSeconds(5).toMillis())));
    Process process = builder.redirectInput(input.toFile()).redirectOutput(output.toFile()).start();
    try {
      if (!process.waitFor(time.toMillis(), MILLISECONDS)) {
        throw new Rejection(
            "The compile took longer than this server's limit of %d s."
                .formatted(time.toSeconds()));
      }
      if (process.exitValue() != 0) {
        throw crash(process.exitValue(), output);
      }
    } finally {
      process.destroyForcibly().onExit().join();
    }
  }

  private Rejection crash(int exit, Path output) throws IOException {
    try (InputStream said = Files.newInputStream(output)) {
      String start = new String(said.readNBytes(200), UTF_8);
      LOG.warn("A compile ended with status {}: {}", exit, Text.harmless(start));
    }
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
}
