package io.chaintally.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Chaintally as a user runs it. In the full scope and without traces, it does Atlas's work. */
record Chaintally(List<String> options) implements Contestant {
  static final String ACTIVE_BYTES =
      "SELECT sum(bytes_on_disk) FROM system.parts WHERE active AND database = currentDatabase()";

  Chaintally(String... options) {
    this(List.of(options));
  }

  @Override
  public void prepare(Track track, Processes processes) throws IOException, InterruptedException {
    Running.build(processes);
  }

  @Override
  public void start(Track track, Processes processes) throws IOException {
    var command = running(track).command(track.nodeUrl(), track.blocks()).addAll(options);
    track.nodes().stream().skip(1).forEach(node -> command.add("--rpc", node.toString()));
    processes.start(command.build(), Map.of());
  }

  @Override
  public OptionalLong progress(Track track) throws InterruptedException {
    return running(track).height();
  }

  @Override
  public Optional<Balances> balances(Track track) throws IOException, InterruptedException {
    Balances balances = new Balances();
    try (Stream<String> rows =
        running(track).stream("SELECT token, address, balance FROM balances WHERE balance > 0")) {
      rows.forEach(
          row -> {
            List<String> cells = Splitter.on('\t').splitToList(row);
            // ClickHouse can report an error in the middle of a successful answer.
            checkState(cells.size() == 3, "ClickHouse answered: %s", row);
            balances.add(cells.get(0), cells.get(1), cells.get(2));
          });
    }
    return Optional.of(balances);
  }

  @Override
  public long dataBytes(Track track) throws IOException, InterruptedException {
    return Long.parseLong(running(track).sql(ACTIVE_BYTES).get(0));
  }

  @Override
  public Path storeFolder(Track track) {
    return running(track).data().resolve("clickhouse");
  }

  private static Running running(Track track) {
    return new Running(track.folder().resolve("data"));
  }
}
