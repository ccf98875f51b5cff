package io.chaintally.app.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.Moment;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "holders", description = "Show a token's rich list.")
final class HoldersCommand extends AskCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "TOKEN",
      description = "Its id, or a symbol that only it has. Default: native.")
  private @Nullable String token;

  @Option(names = "--token", paramLabel = "TOKEN", description = "The same, as an option.")
  private String tokenOption = ChainFormat.NATIVE;

  @Option(names = "--at", paramLabel = "HEIGHT", description = "A past block, or a date or time.")
  private @Nullable Moment at;

  @Option(names = "--sort", paramLabel = "ORDER", description = "desc (the default) or asc.")
  private @Nullable String sort;

  @Option(
      names = {"--skip", "--from"},
      paramLabel = "N",
      description = "Skip this many holders.")
  private long skip;

  @Option(names = "--limit", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int limit = 100;

  @Override
  void ask() throws IOException {
    Map<String, @Nullable Object> parameters = new HashMap<>();
    parameters.put("at", at);
    parameters.put("sort", sort);
    parameters.put("from", skip);
    String id = tokenId(requireNonNullElse(token, tokenOption));
    JsonNode answer = list(limit, parameters, "tokens", id, "holders");
    JsonNode info = answer.get("token");
    note(
        "%s at block %s: %d of %s known holders. Coverage is %s. %s"
            .formatted(
                info.path("symbol").asText(id),
                answer.get("height"),
                answer.get("data").size(),
                info.get("knownHolders"),
                info.get("coverage").asText(),
                info.path("coverageReason").asText(""))
            .strip());
    table()
        .printList(
            answer,
            List.of("rank", "address", "balance", "share"),
            Map.of(
                "balance", row -> Table.units(row.get("balance"), info.get("decimals")),
                "share", row -> Table.percent(row.get("share"))));
  }
}
