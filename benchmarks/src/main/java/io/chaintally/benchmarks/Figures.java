package io.chaintally.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.MoreFiles;
import io.chaintally.simnode.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What the ratios need of a run. The cache keeps them, so that a part that is run alone can be
 * compared with the others' last runs.
 *
 * @param rate blocks a second, once running
 */
record Figures(double rate, long peakMegabytes, long dataMegabytes) {
  static Optional<Figures> of(Result result) {
    return result
        .timeline()
        .runningRate()
        .map(rate -> new Figures(rate, result.meter().peakMegabytes(), result.disk().data()));
  }

  static Optional<Figures> read(Path file) throws IOException {
    return Files.exists(file)
        ? Optional.of(new ObjectMapper().readValue(file.toFile(), Figures.class))
        : Optional.empty();
  }

  void write(Path file) throws IOException {
    MoreFiles.createParentDirectories(file);
    Files.write(file, Json.bytes(this));
  }
}
