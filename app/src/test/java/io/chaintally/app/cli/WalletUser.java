package io.chaintally.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.app.testing.Chaintally.Outcome;
import io.chaintally.app.testing.Indexer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Runs the wallet's commands on one book, in the test's own process. */
public record WalletUser(Path book) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** A new book that asks this index. */
  public static WalletUser of(Indexer indexer) throws IOException {
    Path folder = Files.createTempDirectory(Path.of("target"), "wallet");
    WalletUser user = new WalletUser(folder.resolve("wallet.db"));
    user.does("use", "--api", indexer.apiUrl());
    return user;
  }

  public Outcome runs(Object... words) {
    List<String> line = new ArrayList<>(List.of("wallet", "--book", book.toString()));
    Stream.of(words).map(Object::toString).forEach(line::add);
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.reporting(Main.configure(new CommandLine(Main.class), option -> null))
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(line.toArray(String[]::new));
    return new Outcome(status, out.toString(), err.toString());
  }

  /** The output of a command that must succeed. */
  @CanIgnoreReturnValue
  public String does(Object... words) {
    Outcome outcome = runs(words);
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return outcome.out();
  }

  public JsonNode asks(Object... words) {
    try {
      return JSON.readTree(
          does(Stream.concat(Stream.of(words), Stream.of("--format", "json")).toArray()));
    } catch (JsonProcessingException e) {
      throw new AssertionError(e);
    }
  }

  public List<JsonNode> rows(Object... words) {
    return ImmutableList.copyOf(asks(words).get("data"));
  }

  /** By a key, the sums of a field that are not zero. */
  public static Map<String, BigInteger> sums(List<JsonNode> rows, String key, String field) {
    Map<String, BigInteger> sums = new TreeMap<>();
    rows.stream()
        .filter(row -> row.hasNonNull(field))
        .forEach(
            row ->
                sums.merge(
                    row.get(key).asText(),
                    new BigInteger(row.get(field).asText()),
                    BigInteger::add));
    sums.values().removeIf(sum -> sum.signum() == 0);
    return sums;
  }

  /**
   * Owns some addresses of a chain that is indexed from its start, and holds both their balances
   * and the sum of their transactions to the truth. Returns the transactions.
   *
   * @param truth by token and then by address
   */
  @CanIgnoreReturnValue
  public List<JsonNode> accountsFor(
      Collection<String> addresses, Map<String, ? extends Map<String, ? extends Number>> truth) {
    Map<String, BigInteger> held = new TreeMap<>();
    for (String address : addresses) {
      does("owned", address);
      truth.forEach(
          (token, balances) -> {
            Number balance = balances.get(address);
            if (balance != null && !balance.toString().equals("0")) {
              held.merge(token, new BigInteger(balance.toString()), BigInteger::add);
            }
          });
    }
    List<JsonNode> transactions = rows("transactions");
    assertThat(held).isNotEmpty();
    assertThat(Maps.filterKeys(sums(rows("balance"), "token", "balance"), truth::containsKey))
        .isEqualTo(held);
    assertThat(Maps.filterKeys(sums(transactions, "token", "change"), truth::containsKey))
        .isEqualTo(held);
    return transactions;
  }
}
