package io.chaintally.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import io.chaintally.chains.algorand.AlgorandFormat;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "stake", description = "Show who votes with how much stake (Algorand).")
final class StakeCommand extends AskCommand {
  private static final JsonNode ALGO_DECIMALS = IntNode.valueOf(6);

  @Parameters(arity = "0..1", paramLabel = "ADDRESS", description = "One account. Default: all.")
  private @Nullable String address;

  @Option(
      names = "--round",
      paramLabel = "N",
      description = "A voting round, up to 320 past the indexed height. Default: the next.")
  private @Nullable Long round;

  @Option(names = "--history", description = "The account's changes, newest first.")
  private boolean history;

  @Option(names = "--expiring", paramLabel = "N", description = "Keys that end within N rounds.")
  private @Nullable Long expiring;

  @Option(
      names = "--proposers",
      description = "Blocks proposed against blocks expected, in the last 100,000 rounds.")
  private boolean proposers;

  @Option(names = "--export", description = "The online accounts, as a file for run --seed-file.")
  private boolean export;

  @Option(names = "--limit", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int limit = 100;

  @Override
  boolean suits(String chain) {
    return chain.equals(AlgorandFormat.NAME);
  }

  @Override
  void ask() throws IOException {
    Usage.check(
        Stream.of(address != null, expiring != null, proposers, export)
                .filter(given -> given)
                .count()
            <= 1,
        "Pass one of an address, --expiring, --proposers and --export");
    Usage.check(!history || address != null, "--history needs an address");
    Usage.check(
        round == null || (expiring == null && !export), "--expiring and --export take no --round");
    if (export) {
      table().printJson(get(Map.of(), "stake", "export").get("data"));
    } else if (expiring != null) {
      print(
          list(limit, one("within", expiring), "stake", "expiring"),
          "address",
          "voteLast",
          "roundsLeft",
          "balance");
    } else if (proposers) {
      JsonNode answer = list(limit, one("last", round), "stake", "proposers");
      note("Rounds %s to %s.".formatted(answer.get("first"), answer.get("last")));
      print(answer, "address", "proposed", "expected");
    } else if (address == null) {
      printAccounts();
    } else if (history) {
      print(
          list(limit, one("round", round), "stake", "accounts", address, "history"),
          "round",
          "stake",
          "fraction");
    } else {
      table().printRecord(get(one("round", round), "stake", "accounts", address));
    }
  }

  private void printAccounts() throws IOException {
    JsonNode totals = get(one("round", round), "stake").get("data");
    note(
        "Round %s: %s ALGO, %s accounts can vote. %s hold a third, and %s a half."
            .formatted(
                totals.get("round"),
                Table.units(totals.get("total"), ALGO_DECIMALS).asText(),
                totals.get("accounts"),
                totals.get("accountsForThird"),
                totals.get("accountsForHalf")));
    print(
        list(limit, one("round", totals.get("round")), "stake", "accounts"),
        "address",
        "stake",
        "fraction",
        "voteLast");
  }

  private void print(JsonNode answer, String... columns) throws IOException {
    table()
        .printList(
            answer,
            List.of(columns),
            Map.of(
                "stake", row -> Table.units(row.get("stake"), ALGO_DECIMALS),
                "balance", row -> Table.units(row.get("balance"), ALGO_DECIMALS),
                "fraction", row -> Table.percent(row.get("fraction"))));
  }

  private static Map<String, @Nullable Object> one(String name, @Nullable Object value) {
    return new HashMap<>(Collections.singletonMap(name, value));
  }
}
