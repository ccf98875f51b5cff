package io.chaintally.app.cli;

import com.clickhouse.client.api.Client;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Lists;
import io.chaintally.app.points.Batches;
import io.chaintally.chains.Moment;
import io.chaintally.points.roster.Entry;
import io.chaintally.points.roster.Refusal;
import io.chaintally.points.roster.RosterBook;
import io.chaintally.points.roster.RosterDesk;
import io.chaintally.points.roster.RosterFile;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command on a programme's KYC or referrals. The folder may be in use. */
abstract class RosterCommand extends StoreCommand {
  @Parameters(index = "0", paramLabel = "FILE", description = "The programme, as YAML.")
  private Path file = Path.of("");

  abstract void operate(RosterDesk desk) throws IOException;

  @Override
  final void operate() throws Exception {
    Client clickHouse = clickHouseOnly(true);
    try {
      operate(
          new RosterDesk(Batches.records(clickHouse, Clock.systemUTC()).read(file), clickHouse));
    } catch (Refusal e) {
      throw new Failure(e.getMessage() + ", so nothing was changed", e.remedy(), e);
    }
  }

  static String address(RosterDesk desk, String text) {
    try {
      return desk.address(text);
    } catch (IllegalArgumentException e) {
      throw new Usage("%s is not an address: %s".formatted(text, e.getMessage()));
    }
  }

  /** Takes back entries that no published batch has used. */
  abstract static class Removing extends RosterCommand {
    @Parameters(index = "1..*", arity = "1..*", paramLabel = "ADDRESS")
    private List<String> addresses = List.of();

    abstract Entry removal(String address);

    @Override
    final void operate(RosterDesk desk) {
      List<Entry> entries =
          addresses.stream()
              .map(text -> address(desk, text))
              .distinct()
              .map(this::removal)
              .toList();
      say("%s: %,d removed.", desk.programme().name(), desk.add(entries).applied());
    }
  }

  abstract static class Adding extends RosterCommand {
    @Option(
        names = "--since",
        paramLabel = "TIME",
        description = "From when it counts, unless its row says. A date or a time. Default: now.")
    private @Nullable Moment since;

    final Instant since() {
      Usage.check(
          !(since instanceof Moment.Height), "--since takes a date such as 2026-01-31, or a time");
      return since instanceof Moment.Time time ? time.value() : Instant.now();
    }

    final void add(RosterDesk desk, List<Entry> entries) {
      RosterBook.Outcome outcome = desk.add(entries);
      say(
          "%s: %,d added, %,d there already and left as they were.",
          desk.programme().name(), outcome.applied(), entries.size() - outcome.applied());
      if (outcome.postponed() > 0) {
        say(
            "Points are published up to %s, and nothing pays backwards. Added with that time in place of an earlier one: %,d.",
            outcome.sealed(), outcome.postponed());
      }
      if (desk.programme().referralRates().isEmpty()) {
        say("The programme's file sets no rates under referrals, so nobody is paid for them.");
      }
    }
  }

  abstract static class Importing extends Adding {
    @Parameters(index = "1", paramLabel = "CSV")
    Path csv = Path.of("");

    final void add(RosterDesk desk, RosterFile rows) {
      try {
        add(desk, rows.entries());
      } catch (Refusal e) {
        throw rows.explain(e);
      }
      if (rows.notPassed() > 0) {
        say("Rows that were left out for their status: %,d.", rows.notPassed());
      }
      if (!rows.otherHeadings().isEmpty()) {
        say("Columns that were not read: %s.", String.join(", ", rows.otherHeadings()));
      }
    }
  }

  abstract static class Listing extends RosterCommand {
    @Option(
        names = "--format",
        paramLabel = "FORMAT",
        description = "table (the default), csv, json or jsonl.")
    private Table.Format format = Table.Format.TABLE;

    final void print(List<String> columns, Stream<List<String>> rows) throws IOException {
      new Table(commandLine().getOut(), format)
          .printRows(
              columns,
              rows.map(row -> Lists.<String, JsonNode>transform(row, TextNode::new)).iterator());
    }
  }
}
