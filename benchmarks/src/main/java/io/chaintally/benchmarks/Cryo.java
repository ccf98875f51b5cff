package io.chaintally.benchmarks;

import com.google.common.collect.ImmutableList;
import com.google.common.io.Resources;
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
  static final String NAME = "cryo";
  private static final int BLOCKS_PER_FILE = 100;
  private static final ImmutableList<String> DATASETS =
      ImmutableList.of("blocks", "transactions", "logs", "erc20_transfers");

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public void prepare(Track track, Processes processes) throws IOException, InterruptedException {
    processes.run(List.of("python3", "-m", "venv", "venv"));
    processes.run(
        List.of(python(track), "-m", "pip", "install", "cryo==0.3.2", "polars", "pandas"));
    Files.createDirectory(parquet(track));
    Files.write(
        track.folder().resolve("freeze.py"),
        Resources.toByteArray(Resources.getResource(Cryo.class, "freeze.py")));
  }

  @Override
  public void start(Track track, Processes processes) throws IOException {
    processes.start(
        ImmutableList.<String>builder()
            .add(python(track), "freeze.py", track.nodeUrl())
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
    try (Stream<Path> files = Files.list(parquet(track))) {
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
  public Disk disk(Track track) throws IOException {
    long megabytes = Processes.megabytesIn(parquet(track));
    return new Disk(megabytes, megabytes);
  }

  private static String python(Track track) {
    return track.folder().resolve("venv/bin/python").toString();
  }

  private static Path parquet(Track track) {
    return track.folder().resolve("parquet");
  }
}
