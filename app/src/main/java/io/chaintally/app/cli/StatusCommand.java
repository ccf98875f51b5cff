package io.chaintally.app.cli;

import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(name = "status", description = "Show how far indexing has come.")
final class StatusCommand extends AskCommand {
  @Override
  void ask() throws IOException {
    table().printRecord(get(Map.of(), "status"));
  }
}
