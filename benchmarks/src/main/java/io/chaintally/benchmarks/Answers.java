package io.chaintally.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.simnode.evm.Ledger;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The API's lists and the ledger's in one form: a line for each row, its values parted by spaces.
 */
final class Answers {
  private Answers() {}

  static List<String> rows(JsonNode answer, String... fields) {
    return answer
        .required("data")
        .valueStream()
        .map(
            row ->
                Stream.of(fields)
                    .map(f -> row.required(f).asText())
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  /** Addresses and balances. */
  static List<String> richList(Ledger ledger, String token) {
    return ledger.balances().getOrDefault(token, Map.of()).entrySet().stream()
        .sorted(
            Map.Entry.<String, BigInteger>comparingByValue(Comparator.reverseOrder())
                .thenComparing(Map.Entry.comparingByKey()))
        .map(each -> each.getKey() + " " + each.getValue())
        .toList();
  }

  /** Tokens and balances. */
  static List<String> holdings(Map<String, Map<String, BigInteger>> balances, String address) {
    return balances.entrySet().stream()
        .filter(each -> each.getValue().containsKey(address))
        .sorted(Map.Entry.comparingByKey())
        .map(each -> each.getKey() + " " + each.getValue().get(address))
        .toList();
  }
}
