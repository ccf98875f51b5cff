package io.chaintally.app.explorer;

import static io.chaintally.app.cli.WalletUser.sums;
import static io.chaintally.app.explorer.NodeAnswers.quantity;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import io.chaintally.app.cli.WalletUser;
import io.chaintally.app.testing.Chaintally.Outcome;
import io.chaintally.app.testing.Indexer;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.simnode.evm.Token;
import io.chaintally.simnode.evm.TokenKind;
import io.chaintally.simnode.evm.Transfer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The wallet book on an index, against the ledger and the node's receipts. */
class WalletOnEvmTest {
  private static final int HEAD = 50;
  private static final EvmChain CHAIN =
      new EvmChain(ChainConfig.small(43).withBlockInterval(Duration.ofHours(2)));

  private static EvmNode node;
  private static Indexer indexer;
  private static List<String> mine;

  @BeforeAll
  static void index() throws Exception {
    CHAIN.mine(HEAD);
    node = EvmNode.start(CHAIN);
    indexer = Indexer.of(node.url()).genesis(CHAIN.genesisJson()).start();
    indexer.awaitBlock(HEAD, CHAIN.head().hash());
    // Those whose transactions failed come first.
    mine =
        said().stream()
            .sorted(Comparator.comparing(one -> one.get("status").asText()))
            .map(one -> one.get("from").asText())
            .distinct()
            .limit(4)
            .toList();
  }

  @AfterAll
  static void stop() {
    indexer.close();
    node.close();
  }

  @Test
  void transactionsAndFeesAddUpToTheBalancesAlsoAfterAReorganisation() throws Exception {
    WalletUser user = WalletUser.of(indexer);
    user.accountsFor(mine, explained());
    CHAIN.reorganise(4, 6);
    indexer.awaitBlock(CHAIN.height(), CHAIN.head().hash());

    List<JsonNode> rows = user.accountsFor(mine, explained());

    Map<String, BigInteger> fees = new TreeMap<>();
    Set<String> failed = new HashSet<>();
    for (JsonNode one : said()) {
      BigInteger fee = quantity(one, "gasUsed").multiply(quantity(one, "effectiveGasPrice"));
      if (mine.contains(one.get("from").asText()) && fee.signum() > 0) {
        fees.put(one.get("hash").asText(), fee);
        if (quantity(one, "status").signum() == 0) {
          failed.add(one.get("hash").asText());
        }
      }
    }
    assertThat(sums(rows, "transaction", "fee")).isEqualTo(fees);
    List<JsonNode> failures = where(rows, "note", "failed");
    assertThat(sums(failures, "transaction", "change"))
        .isNotEmpty()
        .isEqualTo(Maps.toMap(failed, hash -> fees.get(hash).negate()));
    assertThat(user.rows("transactions", "--offline")).isEqualTo(rows);
  }

  @Test
  void aNeighbourIsListedUntilItIsMarked() throws Exception {
    WalletUser user = WalletUser.of(indexer);
    String token = CHAIN.head().tokens(TokenKind.ERC20).get(0).address();
    List<Transfer> all =
        LongStream.rangeClosed(1, CHAIN.height())
            .mapToObj(height -> CHAIN.at(height).transfers())
            .flatMap(List::stream)
            .filter(
                one ->
                    one.token().equals(token)
                        && one.amount().signum() > 0
                        && !one.from().equals(one.to()))
            .toList();
    Transfer last = all.get(all.size() - 1);
    String me = last.to();
    user.does("owned", me.toUpperCase(Locale.ROOT));

    assertThat(sums(where(user.rows("neighbours"), "token", token), "transaction", "change"))
        .containsKey(last.transactionHash())
        .isEqualTo(nets(all, me, ""));
    user.does("foreign", last.from(), "The", "shop");
    assertThat(sums(where(user.rows("neighbours"), "token", token), "transaction", "change"))
        .isEqualTo(nets(all, me, last.from()));
    assertThat(user.does("transactions")).contains("The shop");
  }

  @Test
  void aValueUsesThePriceOfItsDayAndAMissingPriceIsNoZero(@TempDir Path folder) throws Exception {
    WalletUser user = WalletUser.of(indexer);
    mine.forEach(address -> user.does("owned", address));
    LocalDate day = LocalDate.ofInstant(CHAIN.at(20).time(), ZoneOffset.UTC);
    Path prices =
        Files.writeString(folder.resolve("prices.csv"), "day,price\n" + day + ",2000.5\n");
    user.does("price", "native", "ETH/EUR", "--file", prices);

    List<JsonNode> rows = user.rows("transactions", "--sort", "value", "--reverse");

    Map<Boolean, List<JsonNode>> priced =
        rows.stream()
            .collect(
                Collectors.partitioningBy(
                    row ->
                        row.get("token").asText().equals("native")
                            && row.get("time").asText().startsWith(day.toString())));
    assertThat(priced.get(false)).isNotEmpty().allMatch(row -> row.get("value").isNull());
    assertThat(priced.get(true))
        .isNotEmpty()
        .isEqualTo(rows.subList(0, priced.get(true).size()))
        .allSatisfy(
            row ->
                assertThat(new BigDecimal(row.get("value").asText()))
                    .isEqualByComparingTo(
                        new BigDecimal(row.get("change").asText())
                            .movePointLeft(18)
                            .multiply(new BigDecimal("2000.5"))));
    assertThat(user.does("transactions"))
        .contains("%d of %d rows".formatted(priced.get(true).size(), rows.size()));
    assertThat(user.rows("transactions", "--since", day, "--until", day))
        .containsExactlyInAnyOrderElementsOf(
            rows.stream()
                .filter(row -> row.get("time").asText().startsWith(day.toString()))
                .toList());
  }

  @Test
  void aTokenWhoseLogsDoNotExplainItIsMarked() throws Exception {
    WalletUser user = WalletUser.of(indexer);
    String spam = CHAIN.head().tokens(TokenKind.SPAM).get(0).address();
    indexer.awaitUntil(
        () -> indexer.get("/tokens/" + spam).at("/data/coverage").asText().equals("unreliable"));
    user.does(
        "owned", indexer.get("/tokens/" + spam + "/transfers?limit=1").at("/data/0/to").asText());

    assertThat(where(user.rows("transactions"), "token", spam))
        .isNotEmpty()
        .allMatch(row -> row.get("note").asText().contains("unreliable token"));
  }

  @Test
  void anIndexThatStartsLateWithoutStateDiffsSaysWhatItLacks() throws Exception {
    try (EvmNode plain = EvmNode.start(CHAIN)) {
      plain.setOptions(NodeOptions.defaults().withTraces(false));
      WalletUser user;
      try (Indexer late = Indexer.of(plain.url()).from(30).start()) {
        late.awaitBlock(CHAIN.height(), CHAIN.head().hash());
        user = WalletUser.of(late);
        user.does("owned", mine.get(0));

        Outcome listed = user.runs("export");

        assertThat(listed.err())
            .contains("Partial: The index starts at block 30", "contracts paid out");
        assertThat(listed.out().lines().skip(1))
            .isNotEmpty()
            .allMatch(line -> line.endsWith(",false"));
        assertThat(sums(user.rows("balance"), "token", "balance"))
            .containsEntry("native", CHAIN.head().balance("native", mine.get(0)));
      }
      Outcome stale = user.runs("transactions");
      assertThat(stale.status()).isOne();
      assertThat(stale.err()).contains("INCOMPLETE: Newer blocks are missing");
    }
  }

  private static List<JsonNode> said() throws Exception {
    return new NodeAnswers(node.url(), CHAIN.height()).transactions;
  }

  /** The coin, and the tokens whose logs tell all. */
  private static Map<String, Map<String, BigInteger>> explained() {
    return Maps.filterKeys(
        CHAIN.head().balances(),
        id -> CHAIN.head().token(id).map(Token::logsExplainBalances).orElse(id.equals("native")));
  }

  private static List<JsonNode> where(List<JsonNode> rows, String field, String value) {
    return rows.stream().filter(row -> row.get(field).asText().equals(value)).toList();
  }

  private static Map<String, BigInteger> nets(List<Transfer> all, String me, String marked) {
    Map<String, BigInteger> nets = new TreeMap<>();
    for (Transfer one : all) {
      if (one.to().equals(me) && !one.from().equals(marked)) {
        nets.merge(one.transactionHash(), one.amount(), BigInteger::add);
      } else if (one.from().equals(me) && !one.to().equals(marked)) {
        nets.merge(one.transactionHash(), one.amount().negate(), BigInteger::add);
      }
    }
    nets.values().removeIf(net -> net.signum() == 0);
    return nets;
  }
}
