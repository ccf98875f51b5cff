package io.chaintally.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.files.Text;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(name = "status", description = "Show how far indexing has come, and what holds it up.")
final class StatusCommand extends AskCommand {
  @Override
  void ask() throws IOException {
    Table table = table();
    JsonNode answer = get(Map.of(), "status");
    if (table.format() != Table.Format.TABLE) {
      table.printRecord(answer);
      return;
    }
    ObjectNode status = (ObjectNode) answer.get("data");
    JsonNode problems = status.remove("problems");
    JsonNode stages = status.remove("stages");
    JsonNode providers = status.remove("providers");
    table.printRecord(answer);
    table.printSection(stages, "stage", "state", "restarts");
    table.printSection(
        providers, "provider", "state", "latencyMillis", "requests", "failures", "lastError");
    if (!problems.isEmpty()) {
      table.out().println();
      problems.forEach(problem -> table.out().println(Text.harmless(problem.asText())));
    }
  }
}
