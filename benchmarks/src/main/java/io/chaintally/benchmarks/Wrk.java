package io.chaintally.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** What the load generator wrk measured. */
record Wrk(double perSecond, double p99Millis) {
  static final int CONNECTIONS = 25;

  /** Asks the paths in turn, and fails unless every answer is a success. */
  static Wrk run(Path folder, URI server, List<String> paths, Duration time) throws IOException {
    Scratch.copyResource("paths.lua", folder);
    Path script = folder.resolve("paths.lua");
    Path list = Files.write(folder.resolve("paths.txt"), paths);
    String output =
        Processes.outputOf(
            "wrk",
            "-t1",
            "-c" + CONNECTIONS,
            "-d" + time.toSeconds(),
            "--timeout=30",
            "-s" + script,
            server.toString(),
            "--",
            list.toString());
    List<String> figures =
        Splitter.on(' ').splitToList(output.substring(output.lastIndexOf('\n') + 1));
    checkState(figures.size() == 3 && figures.get(2).equals("0"), "wrk printed: %s", output);
    return new Wrk(Double.parseDouble(figures.get(0)), Double.parseDouble(figures.get(1)));
  }
}
