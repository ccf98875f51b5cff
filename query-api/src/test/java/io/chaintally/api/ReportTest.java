package io.chaintally.api;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.api.Report.State;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import org.junit.jupiter.api.Test;

class ReportTest {
  @Property(tries = 100, seed = "5")
  void ofAUrlOnlyTheHostAndPortAreShown(@ForAll @AlphaChars String key) {
    String text =
        "At https://u:%s@node.example:8545/v2/%1$s?key=%1$s (and http://h?%1$s) it failed";

    assertThat(new Report.Stage("ingest", State.PAUSED, text.formatted(key), 0).problem())
        .isEqualTo("At https://node.example:8545 (and http://h) it failed");
  }

  @Test
  void aProcessThatWasReplacedDoesNotCount() {
    Report combined =
        Report.combine(
            List.of(
                report("ingest", State.STOPPED, 1),
                report("ingest", State.RUNNING, 2),
                report("ingest", State.RUNNING, 3),
                report("sink", State.PAUSED, 4)));

    assertThat(combined.stages())
        .extracting(Report.Stage::state)
        .containsExactly(State.RUNNING, State.SILENT, State.PAUSED);
    assertThat(requireNonNull(combined.progress()).headHeight()).isEqualTo(2);
  }

  private static Report report(String stage, State state, long head) {
    return new Report(
        List.of(new Report.Stage(stage, state, null, 0)),
        new Report.Progress(head, head, head, head, true, false, 0),
        List.of());
  }
}
