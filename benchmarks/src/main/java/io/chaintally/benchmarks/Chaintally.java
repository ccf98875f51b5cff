package io.chaintally.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Chaintally as a user runs it. Without traces it does the same work as Atlas. */
record Chaintally(boolean traces) implements Contestant {
  static final String NAME = "chaintally";
  static final String NAME_WITH_TRACES = "chaintally-traces";

  @Override
  public String name() {
    return traces ? NAME_WITH_TRACES : NAME;
  }

  @Override
  public void prepare(Track track, Processes processes) throws IOException, InterruptedException {
    Running.build(processes);
    Files.writeString(genesis(track), track.chain().genesisJson());
  }

  @Override
  public void start(Track track, Processes processes) throws IOException {
    var command = new Running(data(track)).command(track.nodeUrl(), track.blocks());
    track.nodes().stream().skip(1).forEach(node -> command.add("--rpc", node.url().toString()));
    if (traces) {
      command.add("--genesis", genesis(track).toString());
    }
    processes.start(command.build(), Map.of());
  }

  @Override
  public OptionalLong progress(Track track) throws InterruptedException {
    return new Running(data(track)).height();
  }

  @Override
  public Optional<Balances> balances(Track track) throws IOException, InterruptedException {
    Balances balances = new Balances();
    for (String row :
        new Running(data(track))
            .sql("SELECT token, address, balance FROM balances WHERE balance > 0")) {
      List<String> cells = Splitter.on('\t').splitToList(row);
      // ClickHouse can report an error in the middle of a successful answer.
      checkState(cells.size() == 3, "ClickHouse answered: %s", row);
      balances.add(cells.get(0), cells.get(1), cells.get(2));
    }
    return Optional.of(balances);
  }

  @Override
  public Disk disk(Track track) throws IOException {
    return new Disk(
        Processes.megabytesIn(data(track).resolve("clickhouse")),
        Processes.megabytesIn(data(track)));
  }

  private static Path data(Track track) {
    return track.folder().resolve("data");
  }

  private static Path genesis(Track track) {
    return track.folder().resolve("genesis.json");
  }
}
