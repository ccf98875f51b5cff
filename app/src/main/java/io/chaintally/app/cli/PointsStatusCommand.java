package io.chaintally.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
    name = "status",
    description = "Show each programme's newest batches, and the state of their sources.")
final class PointsStatusCommand extends AskCommand {
  @Override
  void ask() throws IOException {
    ObjectNode answer = (ObjectNode) session().get(List.of("points"), Map.of());
    if (table().format() == Table.Format.JSON) {
      table().printJson(answer);
      return;
    }
    if (answer.get("data").isEmpty()) {
      note(
          "No programme has had a batch. Start one with `chaintally points batch` or `run --points`.");
    }
    List<List<JsonNode>> rows = new ArrayList<>();
    for (JsonNode programme : answer.get("data")) {
      for (JsonNode batch : List.of(programme.get("published"), programme.get("pending"))) {
        if (!batch.isNull()) {
          rows.add(row(batch, NullNode.instance, batch, batch.at("/totals/accounts")));
          batch
              .get("sources")
              .forEach(
                  source ->
                      rows.add(row(batch, source.get("name"), source, source.get("addresses"))));
        }
      }
    }
    table()
        .printRows(
            List.of("programme", "batch", "until", "source", "state", "addresses", "problem"),
            rows.iterator());
  }

  private static List<JsonNode> row(
      JsonNode batch, JsonNode source, JsonNode part, JsonNode addresses) {
    return List.of(
        batch.get("programme"),
        batch.get("number"),
        batch.get("until"),
        source,
        part.get("state"),
        addresses.isMissingNode() ? NullNode.instance : addresses,
        // A source's problem is its batch's too, and is told once.
        part.path("sources").findValues("problem").contains(part.get("problem"))
            ? NullNode.instance
            : part.get("problem"));
  }
}
