package io.chaintally.app.cli;

import static java.util.Objects.requireNonNullElse;

import io.chaintally.app.Instance;
import io.chaintally.contracts.Compilers;
import io.chaintally.contracts.Solc;
import io.chaintally.contracts.Verifier;
import java.nio.file.Path;
import java.time.Duration;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whether and how contracts are verified. */
final class ContractOptions {
  private static final String PUBLISHED = "https://binaries.soliditylang.org/emscripten-wasm32/";

  @Option(
      names = "--solc-dir",
      paramLabel = "DIR",
      description =
          "Verify contracts, with the Solidity compilers (soljson-vVERSION.js) in this folder.")
  private @Nullable Path folder;

  @Option(names = "--solc-download", description = "Download a missing compiler into that folder.")
  private boolean download;

  @Option(
      names = "--solc-mirror",
      paramLabel = "URL",
      description = "Download from the folder that holds this list.json, not from Solidity's own.")
  private @Nullable String mirror;

  @Option(
      names = "--solc-node",
      paramLabel = "PROGRAM",
      description = "The Node.js that runs the compiler (default: ${DEFAULT-VALUE}).")
  private String node = "node";

  @Option(
      names = "--solc-seconds",
      paramLabel = "N",
      description = "How long a compile may take (default: ${DEFAULT-VALUE}).")
  private int seconds = 120;

  @Option(
      names = "--solc-megabytes",
      paramLabel = "N",
      description =
          "A compile's memory. Node's heap may take as much again (default: ${DEFAULT-VALUE}).")
  private int megabytes = 1024;

  @Option(
      names = "--solc-jobs",
      paramLabel = "N",
      description = "Compiles at once (default: ${DEFAULT-VALUE}).")
  private int jobs = 1;

  void checkUsage() {
    Usage.check(folder != null || !download, "--solc-download needs --solc-dir");
    Usage.check(download || mirror == null, "--solc-mirror needs --solc-download");
    Usage.check(seconds >= 1 && seconds <= 3600, "--solc-seconds takes 1 to 3600");
    Usage.check(megabytes >= 128 && megabytes <= 4096, "--solc-megabytes takes 128 to 4096");
    Usage.check(jobs >= 1 && jobs <= 64, "--solc-jobs takes 1 to 64");
    HttpUrl url = HttpUrl.parse(requireNonNullElse(mirror, PUBLISHED));
    // The hashes come from there too, so only TLS vouches for them.
    Usage.check(
        url != null && (url.isHttps() || url.host().matches("localhost|127\\.0\\.0\\.1|::1")),
        "--solc-mirror takes an https URL, or an http one on this machine");
  }

  /** Null while it is off. */
  @Nullable Verifier verifier(Instance instance) {
    if (folder == null) {
      return null;
    }
    Compilers compilers =
        new Compilers(folder, download ? HttpUrl.get(requireNonNullElse(mirror, PUBLISHED)) : null);
    Solc solc = new Solc(node, Duration.ofSeconds(seconds), megabytes);
    compilers.check();
    solc.check();
    return instance.verifier(compilers, solc, jobs);
  }
}
