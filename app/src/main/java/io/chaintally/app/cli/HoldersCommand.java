package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.api.Json;
import io.chaintally.api.export.ExportFormat;
import io.chaintally.api.export.ExportSummary;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.Moment;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "holders", description = "Show a token's rich list, or export all of it.")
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
      names = "--by",
      paramLabel = "PART",
      description = "Rank by balance (the default), or by its locked or unlocked part.")
  private @Nullable String by;

  @Option(
      names = {"--skip", "--from"},
      paramLabel = "N",
      description = "Skip this many holders.")
  private long skip;

  @Option(names = "--limit", paramLabel = "N", description = "Default: 100.")
  private @Nullable Integer limit;

  @Mixin private ExportOptions export = new ExportOptions();

  @Override
  void ask() throws IOException {
    String id = tokenId(requireNonNullElse(token, tokenOption));
    if (export.isWanted()) {
      exportAll(id);
    } else {
      showPage(id);
    }
  }

  private void exportAll(String id) throws IOException {
    Usage.check(
        by == null && limit == null && skip == 0 && (sort == null || sort.equalsIgnoreCase("desc")),
        "An export has all holders, largest first: leave out --by, --limit, --skip and --sort");
    ExportFormat format = export.format(table().format());
    Map<String, @Nullable Object> parameters = export.parameters();
    parameters.put("at", at);
    parameters.put("format", format);
    List<String> path = List.of(network(), "tokens", id, "export");
    try (ExportFile file = new ExportFile(export.output());
        Response response = session().send(path, parameters, export.exclusions())) {
      ExportSummary summary =
          Json.read(requireNonNull(response.header(ExportSummary.HEADER)), ExportSummary.class);
      file.receive(response.body().byteStream(), format, summary);
      file.deliver(table().out());
      describe(summary, file);
    }
  }

  private void describe(ExportSummary list, ExportFile file) {
    note(
        "%s at %s, %s, which is %s. Coverage is %s."
            .formatted(
                list.token(),
                worded(list.height()),
                list.hash(),
                list.isFinal() ? "final" : "NOT FINAL",
                list.coverage()));
    note("Holders: %d. Sum: %s.".formatted(list.count(), amount(list.sum(), list)));
    note(
        file.unmarked() == 0
            ? "Contracts among them: %d.".formatted(file.contracts())
            : "Contracts among them: %d, and not known for %d. That takes a running EVM instance, a node with this block's state, and enough --export-contract-checks."
                .formatted(file.contracts(), file.unmarked()));
    if (list.exclusions() > 0) {
      note("Excluded: %d, of %d addresses given.".formatted(list.excluded(), list.exclusions()));
    }
    if (!list.min().equals("1")) {
      note("Below the minimum of %s: %d.".formatted(amount(list.min(), list), list.belowMin()));
    }
    if (list.unknownBalances() > 0) {
      note("Left out because their balance is not known: %d.".formatted(list.unknownBalances()));
    }
  }

  private static String amount(String baseUnits, ExportSummary list) {
    Long decimals = list.decimals();
    if (decimals == null) {
      return baseUnits + " base units";
    }
    BigDecimal whole = new BigDecimal(new BigInteger(baseUnits), decimals.intValue());
    return "%s base units (%s %s)"
        .formatted(
            baseUnits,
            whole.stripTrailingZeros().toPlainString(),
            requireNonNullElse(list.symbol(), "tokens"));
  }

  private void showPage(String id) throws IOException {
    Map<String, @Nullable Object> parameters = new HashMap<>();
    parameters.put("at", at);
    parameters.put("sort", sort);
    parameters.put("by", by);
    parameters.put("from", skip);
    JsonNode answer = list(requireNonNullElse(limit, 100), parameters, "tokens", id, "holders");
    JsonNode info = answer.get("token");
    note(
        "%s at %s: %d of %s known holders. Coverage is %s. %s"
            .formatted(
                info.path("symbol").asText(id),
                worded(answer.get("height").asLong()),
                answer.get("data").size(),
                info.get("knownHolders"),
                info.get("coverage").asText(),
                info.path("coverageReason").asText(""))
            .strip());
    table()
        .printList(
            answer,
            answer.at("/data/0").has("locked")
                ? List.of("rank", "address", "balance", "unlocked", "locked", "share")
                : List.of("rank", "address", "balance", "share"),
            Map.of(
                "unlocked",
                row -> Table.units(row.get("unlocked"), info.get("decimals")),
                "locked",
                row -> Table.units(row.get("locked"), info.get("decimals")),
                "balance",
                row -> Table.units(row.get("balance"), info.get("decimals")),
                "share",
                row -> Table.percent(row.get("share"))));
  }
}
