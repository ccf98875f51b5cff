package io.chaintally.app.cli;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "tokens", description = "List tokens, the most held first.")
final class TokensCommand extends AskCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "SEARCH",
      description = "The start of an id, name or symbol.")
  private @Nullable String search;

  @Option(names = "--limit", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int limit = 20;

  @Override
  void ask() throws IOException {
    Map<String, @Nullable Object> parameters = new HashMap<>();
    parameters.put("search", search);
    table()
        .printList(
            list(limit, parameters, "tokens"),
            List.of("id", "symbol", "name", "standard", "decimals", "holders", "coverage"),
            Map.of());
  }
}
