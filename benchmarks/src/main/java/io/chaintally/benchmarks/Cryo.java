package io.chaintally.benchmarks;

import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** cryo, writing the chain to Parquet files. It keeps no balances and has no database. */
final class Cryo implements Contestant {
  private static final String VERSION = "0.3.2";
  private static final int BLOCKS_PER_FILE = 100;
  private static final ImmutableList<String> DATASETS =
      ImmutableList.of("blocks", "transactions", "logs", "erc20_transfers");

  private final Path environment;

  Cryo(Path cache) {
    environment = cache.resolve("cryo-" + VERSION);
  }

  @Override
  public void prepare(Track track, Processes processes) throws IOException, InterruptedException {
    processes.run(List.of("python3", "-m", "venv", environment.toString()));
    processes.run(
        List.of(python(), "-m", "pip", "install", "cryo==" + VERSION, "polars", "pandas"));
    Files.createDirectory(storeFolder(track));
    Scratch.copyResource("freeze.py", track.folder());
  }

  @Override
  public void start(Track track, Processes processes) throws IOException {
    processes.start(
        ImmutableList.<String>builder()
            .add(python(), "freeze.py", track.nodeUrl())
            .add(String.valueOf(track.blocks()), String.valueOf(BLOCKS_PER_FILE))
            .addAll(DATASETS)
            .build(),
        Map.of());
  }

  @Override
  public OptionalLong progress(Track track) throws IOException {
    if (Files.exists(track.folder().resolve("finished"))) {
      return OptionalLong.of(track.blocks());
    } else if (!Files.exists(track.folder().resolve("started"))) {
      return OptionalLong.empty();
    }
    // It finishes its files in no fixed order, so their number stands in for a height.
    try (Stream<Path> files = Files.list(storeFolder(track))) {
      long written = files.filter(file -> file.toString().endsWith(".parquet")).count();
      return OptionalLong.of(
          Math.min(track.blocks() - 1, written * BLOCKS_PER_FILE / DATASETS.size()));
    }
  }

  @Override
  public Optional<Balances> balances(Track track) {
    return Optional.empty();
  }

  @Override
  public long dataBytes(Track track) throws IOException {
    return Processes.megabytesIn(storeFolder(track)) * 1_000_000;
  }

  @Override
  public Path storeFolder(Track track) {
    return track.folder().resolve("parquet");
  }

  private String python() {
    return environment.resolve("bin/python").toString();
  }
}
