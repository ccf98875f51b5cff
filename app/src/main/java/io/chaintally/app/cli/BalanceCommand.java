package io.chaintally.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.chains.Moment;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "balance", description = "Show what an address holds.")
final class BalanceCommand extends AskCommand {
  @Parameters(paramLabel = "ADDRESS", description = "In any valid spelling.")
  private String address = "";

  @Option(names = "--token", paramLabel = "TOKEN", description = "Only this id or symbol.")
  private @Nullable String token;

  @Option(names = "--at", paramLabel = "HEIGHT", description = "A past block, or a date or time.")
  private @Nullable Moment at;

  @Override
  void ask() throws IOException {
    Map<String, @Nullable Object> parameters = new HashMap<>();
    parameters.put("token", token == null ? null : tokenId(token));
    // Further pages must show the block of the first.
    JsonNode indexed = get(Map.of(), "status").get("indexedHeight");
    parameters.put("at", at != null ? at : indexed.isNull() ? null : indexed);
    JsonNode answer = list(Integer.MAX_VALUE, parameters, "addresses", address, "balances");
    note("At " + worded(answer.get("height").asLong()) + ".");
    answer.get("data").findValues("reason").stream()
        .filter(JsonNode::isTextual)
        .distinct()
        .forEach(reason -> note("Not known: " + reason.asText()));
    table()
        .printList(
            answer,
            answer.at("/data/0").has("locked")
                ? List.of("token", "symbol", "balance", "unlocked", "locked", "coverage")
                : List.of("token", "symbol", "balance", "coverage"),
            Map.of(
                "unlocked",
                row -> Table.units(row.get("unlocked"), row.get("decimals")),
                "locked",
                row -> Table.units(row.get("locked"), row.get("decimals")),
                "balance",
                row -> Table.units(row.get("balance"), row.get("decimals"))));
  }
}
