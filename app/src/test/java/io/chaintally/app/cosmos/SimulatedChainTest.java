package io.chaintally.app.cosmos;

import static io.chaintally.simnode.cosmos.Names.COIN;
import static io.chaintally.simnode.cosmos.Names.CW20;
import static io.chaintally.simnode.cosmos.Names.FACTORY;
import static io.chaintally.simnode.cosmos.Names.IBC;
import static io.chaintally.simnode.cosmos.Names.VAULT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import io.chaintally.app.cli.InProcess;
import io.chaintally.app.cli.WalletUser;
import io.chaintally.app.testing.Chaintally.Outcome;
import io.chaintally.app.testing.CosmosSetup;
import io.chaintally.app.testing.Indexer;
import io.chaintally.simnode.Fault;
import io.chaintally.simnode.cosmos.Block;
import io.chaintally.simnode.cosmos.Coin;
import io.chaintally.simnode.cosmos.CosmosChain;
import io.chaintally.simnode.cosmos.CosmosConfig;
import io.chaintally.simnode.cosmos.CosmosNode;
import io.chaintally.simnode.cosmos.CosmosNodeOptions;
import io.chaintally.simnode.cosmos.Names;
import java.math.BigInteger;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A chain from its first block, through a faulty archive node and a pruned one. */
class SimulatedChainTest {
  private static final CosmosChain CHAIN = new CosmosChain(CosmosConfig.small(11));
  private static final String ALICE = Names.account(3);
  private static final String BOB = Names.account(500);

  /** Whoever creates a denom chooses its end. */
  private static final String AWKWARD = "factory/" + ALICE + "/..//holders:";

  private static Block scripted;
  private static CosmosNode archive;
  private static CosmosNode pruned;
  private static Indexer indexer;

  @BeforeAll
  static void index() throws Exception {
    CHAIN.mine(120);
    scripted =
        CHAIN.mine(
            block -> {
              block.setMemo("Invoice <b>7</b>");
              block.send(ALICE, BOB, new Coin(COIN, 4000), new Coin(IBC, 25));
              block.setMemo("");
              block.fail(BOB);
              block.reject(BOB);
              block.mint(BOB, new Coin(AWKWARD, 77));
              block.execute(
                  BOB, VAULT, "action", "bond", "note", "\"é\"", "from", BOB, "empty", "");
              block.execute(
                  BOB, Names.contract("other"), "action", "mint", "to", BOB, "amount", "5");
              block.executeAtEnd(VAULT, "action", "tick");
            });
    CHAIN.mine(30);
    archive = new CosmosNode(CHAIN, CosmosNodeOptions.ARCHIVE.upgradedAt(60));
    pruned = new CosmosNode(CHAIN, CosmosNodeOptions.OLD_ARCHIVE.prunedBelow(50, 140));
    archive
        .faults()
        .inject(
            0.1,
            Stream.of(Fault.values())
                .filter(fault -> fault != Fault.RATE_LIMIT)
                .toArray(Fault[]::new));
    indexer =
        CosmosSetup.start(CosmosSetup.SIMULATED, CosmosSetup.ALL, 3, archive.url(), pruned.url());
    CosmosSetup.awaitDone(indexer, CHAIN.height());
    archive.faults().inject(0);
  }

  @AfterAll
  static void stop() {
    indexer.close();
    archive.close();
    pruned.close();
  }

  @Test
  void everyTokenIsCompleteAndEqualsTheLedgerAtAnyHeight() {
    assertThat(indexer.sql("SELECT DISTINCT coverage FROM tokens"))
        .containsExactly(List.of("complete"));
    assertThat(CosmosSetup.balances(indexer.tables()))
        .isEqualTo(CosmosSetup.ledger(CHAIN, CHAIN.height()));
    for (long height : List.of(1L, 59L, 60L, 121L)) {
      CHAIN
          .balances(height)
          .forEach(
              (token, held) -> {
                Map<String, BigInteger> listed = new LinkedHashMap<>();
                JsonNode page = indexer.get(route(token) + "/holders?at=" + height);
                page.get("data")
                    .forEach(
                        row ->
                            listed.put(
                                row.get("address").asText(),
                                new BigInteger(row.get("balance").asText())));
                assertThat(listed).as("%s at %d", token, height).isEqualTo(held);
                assertThat(List.copyOf(listed.values()))
                    .isSortedAccordingTo(Comparator.reverseOrder());
              });
    }
  }

  @Test
  void transactionsAndTheirTransfersAreTheLedgers() {
    List<List<String>> transactions = new ArrayList<>();
    List<List<String>> transfers = new ArrayList<>();
    for (long height = 1; height <= CHAIN.height(); height++) {
      for (Block.Tx tx : CHAIN.at(height).transactions()) {
        transactions.add(
            List.of(tx.hash(), tx.type().replaceAll(".*\\.", ""), String.valueOf(tx.code() == 0)));
        for (Block.Move move : tx.moves()) {
          if (move.amount().signum() > 0) {
            transfers.add(
                List.of(
                    tx.hash(),
                    move.token(),
                    Strings.nullToEmpty(move.from()),
                    Strings.nullToEmpty(move.to()),
                    move.amount().toString()));
          }
        }
      }
    }
    assertThat(
            indexer.sql(
                "SELECT hash, type, success FROM transactions WHERE type != 'EndBlock' ORDER BY height, position"))
        .isEqualTo(transactions);
    assertThat(
            indexer.sql(
                "SELECT tx_hash, token, ifNull(from_address, ''), ifNull(to_address, ''), amount FROM transfers ORDER BY height, position"))
        .isEqualTo(transfers);
    assertThat(transfers)
        .anyMatch(transfer -> transfer.get(1).equals(CW20) && transfer.get(2).isEmpty());
  }

  @Test
  void aWalletBookAddsUpAndCountsEachFeeOnce() throws Exception {
    WalletUser user = WalletUser.of(indexer);
    user.does("price", "native", "SIM/EUR", "--constant", "2");

    List<JsonNode> rows = user.accountsFor(List.of(ALICE, BOB), CHAIN.balances(CHAIN.height()));

    assertThat(rows)
        .filteredOn(row -> row.get("transaction").asText().equals(hash(1)))
        .map(row -> values(row, "token", "change", "fee", "price", "note"))
        .containsExactly(List.of(COIN, "-500", "500", "2", "failed"));
    assertThat(user.does("neighbours", "--format", "csv"))
        .doesNotContain(Names.FEE_COLLECTOR, hash(0));
  }

  @Test
  void aFailedTransactionPaysItsFeeAndARejectedOneDoesNot() {
    JsonNode failed = indexer.get("/transactions/" + hash(1).toLowerCase(Locale.ROOT)).get("data");

    assertThat(values(failed, "success", "from", "fee", "nonce"))
        .containsExactly("false", BOB, "500", "0");
    assertThat(values(indexer.get("/transactions/" + hash(2)).get("data"), "success", "fee"))
        .containsExactly("false", "null");
    assertThat(
            indexer
                .get("/addresses/%s/balances?token=native".formatted(BOB.toUpperCase(Locale.ROOT)))
                .at("/data/0/balance")
                .asText())
        .isEqualTo("2000");
  }

  @Test
  void aPaymentOfSeveralDenomsShowsEachAndItsMemo() throws Exception {
    assertThat(
            values(
                indexer.get("/transactions/" + hash(0)).get("data"),
                "type",
                "from",
                "to",
                "value",
                "selector"))
        .containsExactly("MsgSend", ALICE, BOB, "4000", "null");
    assertThat(
            indexer
                .get("/transactions/" + hash(0) + "/transfers")
                .get("data")
                .findValuesAsText("amount"))
        .containsExactly("500", "25", "4000");
    assertThat(page("/transactions/" + hash(0))).contains("Invoice &lt;b&gt;7&lt;/b&gt;");
  }

  @Test
  void tokensHaveTheNamesThatTheNodeTells() {
    Function<String, List<String>> described =
        id ->
            values(
                indexer.get(route(id)).get("data"), "id", "standard", "name", "symbol", "decimals");

    assertThat(described.apply("native"))
        .containsExactly(COIN, "native", "Simulated Coin", "SIM", "6");
    assertThat(described.apply(FACTORY))
        .containsExactly(FACTORY, "bank", "Factory Gold", "GOLD", "18");
    assertThat(described.apply(IBC.toLowerCase(Locale.ROOT)))
        .containsExactly(IBC, "bank", "transfer/channel-0/uatom", "null", "null");
    assertThat(described.apply(CW20)).containsExactly(CW20, "cw20", "Wasm Token", "WASM", "6");
    assertThat(described.apply(AWKWARD)).containsExactly(AWKWARD, "bank", AWKWARD, "null", "null");
  }

  @Test
  void onlyTheConfiguredContractsEventsAreLogs() throws Exception {
    assertThat(
            indexer.sql(
                "SELECT address, unhex(substring(data, 3)) FROM logs WHERE height = 121 ORDER BY position"))
        .containsExactly(
            List.of(
                VAULT,
                "[[\"action\",\"bond\"],[\"note\",\"\\\"é\\\"\"],[\"from\",\"%s\"],[\"empty\",\"\"]]"
                    .formatted(BOB)),
            List.of(VAULT, "[[\"action\",\"tick\"]]"));
    assertThat(indexer.get("/blocks/121").at("/data/transactions").asInt())
        .isEqualTo(scripted.transactions().size());
    assertThat(indexer.get("/logs?address=" + VAULT).at("/data/0/event/signature").asText())
        .isEqualTo("wasm");
    assertThat(
            indexer.ask("/logs?address=" + Names.contract("other")).body().get("detail").asText())
        .contains("not indexed");
    assertThat(page("/transactions/" + hash(4))).contains("bond", "é");
  }

  @Test
  void anAddressOfAnotherChainIsRefused() {
    Indexer.Reply reply =
        indexer.ask("/addresses/cosmos17xpfvakm2amg962yls6f84z3kell8c5lserqta/balances");

    assertThat(reply.status()).isEqualTo(400);
    assertThat(reply.body().get("detail").asText()).contains(Names.FEE_COLLECTOR);
  }

  @Test
  void denomsWithSlashesWorkInEveryRouteAndPage() throws Exception {
    for (String token : List.of(IBC, FACTORY, AWKWARD)) {
      String escaped = URLEncoder.encode(token, UTF_8);
      String holder = CHAIN.balances(CHAIN.height()).get(token).keySet().iterator().next();
      for (String path : List.of("", "/transfers", "/distribution", "/movers")) {
        assertThat(indexer.get(route(token) + path).get("data")).as(path).isNotEmpty();
      }
      JsonNode first = indexer.get(route(token) + "/transfers?limit=1");
      if (first.hasNonNull("next")) {
        assertThat(
                indexer
                    .get(route(token) + "/transfers?cursor=" + first.get("next").asText())
                    .get("data"))
            .isNotEmpty();
      }
      assertThat(
              indexer
                  .get("/addresses/%s/changes?token=%s".formatted(holder, escaped))
                  .at("/data/0/token")
                  .asText())
          .isEqualTo(token);
      assertThat(indexer.get("/search?q=" + escaped).at("/data/0/id").asText()).isEqualTo(token);
      for (String path :
          List.of(
              "/holders?token=" + escaped,
              route(token),
              route(token) + "/distribution",
              route(token) + "/movers",
              "/addresses/%s?token=%s".formatted(holder, escaped))) {
        assertThat(page(path)).as(path).doesNotContain("notice error");
      }
    }
  }

  @Test
  void thePagesOpenOnTheNativeDenom() throws Exception {
    assertThat(page("/holders")).contains("Rich list of Simulated Coin");
    assertThat(page("")).contains("SIM");
    assertThat(page("/blocks/121")).doesNotContain("/addresses/05D2");
  }

  @Test
  void theTerminalTakesDenomsAndSymbols() {
    assertThat(ask("holders", AWKWARD, "--format", "csv").out()).contains(BOB + ",77");
    assertThat(ask("holders", "gold", "--format", "csv").out())
        .isEqualTo(ask("holders", FACTORY, "--format", "csv").out());
    assertThat(
            ask("balance", BOB, "--token", IBC.toLowerCase(Locale.ROOT), "--format", "csv").out())
        .contains(IBC + ",,25");
    assertThat(ask("holders", IBC, "--all", "--format", "csv").out().lines())
        .hasSize(1 + CHAIN.balances(CHAIN.height()).get(IBC).size());
  }

  @Test
  void verifyComparesEveryBalanceAndSupply() {
    assertThat(ask("verify", "--all", "--at", 121, "--rpc", archive.url()).err())
        .contains(
            "No difference",
            "balances compared: %d, supplies: 5".formatted(CosmosSetup.ledger(CHAIN, 121).size()));

    Outcome withoutState = run("verify", "--at", 100, "--rpc", pruned.url());
    assertThat(withoutState.status()).isOne();
    assertThat(withoutState.err()).contains("no state for block 100");
  }

  @Test
  void checkSaysWhatANodeLacks(@TempDir Path folder) {
    Outcome outcome =
        InProcess.run(
            List.of(
                "check",
                "--chain",
                "cosmos",
                "--rpc",
                pruned.url(),
                "--from",
                100,
                "--cw20",
                VAULT,
                "--data",
                folder.resolve("data"),
                "--port",
                0,
                "--kafka-port",
                0,
                "--clickhouse-port",
                0));

    assertThat(outcome.out())
        .contains(
            "Chain simnet-11 on CometBFT 0.34.29",
            "every denom stays partial",
            "native stands for usim",
            "token_info",
            "Blocks 100 to 151");
  }

  @Test
  void mistypedOptionsAreRefused() {
    Map.of(
            "--cw20=" + CW20 + "q",
            "mistyped",
            "--native-denom=5x",
            "takes a denom",
            "--opening-balances=0",
            "at least 1")
        .forEach(
            (option, message) -> {
              Outcome outcome =
                  InProcess.run(List.of("run", "--chain=cosmos", "--rpc", archive.url(), option));
              assertThat(outcome.status()).isNotZero();
              assertThat(outcome.err()).contains(message);
            });
  }

  private static String hash(int position) {
    return scripted.transactions().get(position).hash();
  }

  private static String route(String token) {
    return "/tokens/" + URLEncoder.encode(token, UTF_8);
  }

  private static List<String> values(JsonNode record, String... names) {
    return Stream.of(names).map(name -> record.get(name).asText()).toList();
  }

  private static String page(String path) throws Exception {
    HttpResponse<String> response =
        HttpClient.newBuilder()
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build()
            .send(
                HttpRequest.newBuilder(
                        URI.create(indexer.apiUrl() + "/" + indexer.network() + path))
                    .build(),
                HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(path).isEqualTo(200);
    return response.body();
  }

  private static Outcome ask(Object... words) {
    Outcome outcome = run(words);
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return outcome;
  }

  private static Outcome run(Object... words) {
    return InProcess.run(
        Stream.concat(Stream.of(words), Stream.of("--api", indexer.apiUrl())).toList());
  }
}
