package io.chaintally.app.scopes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.clickhouse.client.api.Client;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.chaintally.app.NewEpoch;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.testing.Chaintally;
import io.chaintally.app.testing.EventStream;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Stack;
import io.chaintally.chains.Scope;
import io.chaintally.simnode.Fault;
import io.chaintally.simnode.RpcError;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.simnode.evm.Token;
import io.chaintally.simnode.evm.TokenKind;
import io.chaintally.sink.Cut;
import io.chaintally.sink.Lease;
import io.chaintally.sink.Store;
import java.io.IOException;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The token scopes from the node to the API, against the ledger and against the full scope. */
class ScopesTest {
  private static final int BLOCKS = 120;
  private static final EvmChain CHAIN = mined(92, BLOCKS);
  private static final String RELIABLE =
      "token IN (SELECT token FROM tokens WHERE coverage != 'unreliable')";

  private static Gateway archive;
  private static Indexer full;

  @BeforeAll
  static void indexInFull() throws Exception {
    archive = new Gateway(CHAIN);
    full = Indexer.of(archive.url()).start();
    awaitDone(full, CHAIN);
  }

  @AfterAll
  static void stop() {
    full.close();
    archive.close();
  }

  @Test
  void allTokensEqualTheFullScopeDespiteLimitsFaultsAndARestart() throws Exception {
    try (Gateway node = new Gateway(CHAIN)) {
      node.treatLogs(
          search -> {
            if (search.span() > 25) {
              throw new RpcError(-32005, "block range is too wide");
            }
            search
                .logs()
                .subList(Math.min(100, search.logs().size()), search.logs().size())
                .clear();
          });
      node.faults()
          .inject(
              0.05,
              Fault.SERVER_ERROR,
              Fault.CUT_OFF_BODY,
              Fault.MISSING_BATCH_ENTRY,
              Fault.NULL_RESULT,
              Fault.INTERNAL_ERROR);
      Indexer.Setup setup = Indexer.of(node.url()).scope(Scope.ALL_TOKENS);
      try (Indexer first = setup.to(50).start()) {
        first.awaitBlock(50, CHAIN.at(50).hash());
      }
      assertThatThrownBy(() -> setup.scope(Scope.FULL).start())
          .hasMessageContaining("indexed with --scope tokens, not --scope full")
          .hasMessageContaining("to resume");
      try (Indexer indexer = setup.scope(Scope.ALL_TOKENS).to(BLOCKS).start()) {
        awaitDone(indexer, CHAIN);
        assertSameAsFull(indexer, "token != 'native'");
        assertSame(indexer, "SELECT height, position, log_index FROM transfers");
        assertSame(
            indexer,
            "SELECT height, hash, time, malformed_logs FROM blocks WHERE malformed_logs > 0");
        assertBalances(indexer, CHAIN);
      }
    }
  }

  @Test
  void chosenTokensStartAtTheirCreationAndWhatIsNotKeptSaysSo() throws Exception {
    Token rare = CHAIN.head().tokens(TokenKind.ERC20).get(3);
    Token items = CHAIN.head().tokens(TokenKind.ERC1155).get(0);
    String item =
        full.sql(
                "SELECT min(token) FROM transfers WHERE startsWith(token, '%s:')"
                    .formatted(items.address()))
            .get(0)
            .get(0);
    String other = CHAIN.head().tokens(TokenKind.ERC20).get(0).address();
    Indexer.Setup setup =
        Indexer.of(archive.url()).scope(Scope.ofTokens(List.of(rare.address(), item)));
    long skipped;
    try (Indexer indexer = setup.start()) {
      awaitDone(indexer, CHAIN);
      String chosen = "token IN ('%s', '%s')".formatted(rare.address(), item);
      assertSameAsFull(indexer, chosen);
      assertThat(indexer.sql("SELECT token FROM tokens WHERE NOT " + chosen))
          .containsExactly(List.of("native"));
      JsonNode status = indexer.get("/status").get("data");
      assertThat(status.get("startHeight").asLong())
          .isEqualTo(Math.min(rare.creationHeight(), items.creationHeight()));
      assertThat(status.get("scope").asText()).isEqualTo("tokens");
      assertThat(status.get("tokens")).hasSize(2);

      skipped =
          indexer
              .tables()
              .number(
                  "SELECT max(number) FROM numbers(100) WHERE number NOT IN (SELECT height FROM blocks)");
      assertThat(skipped).isGreaterThan(rare.creationHeight());
      String holders = "/tokens/" + rare.address() + "/holders?at=";
      for (String moment : List.of("" + skipped, CHAIN.at(skipped).time().toString())) {
        assertThat(indexer.get(holders + moment).get("data"))
            .isNotEmpty()
            .isEqualTo(full.get(holders + moment).get("data"));
      }
      assertEventsGiveTheBalances(indexer, rare.address());
      assertThat(indexer.get("/blocks/" + BLOCKS).at("/data/transactions").isNull()).isTrue();
      assertThat(indexer.get("/addresses/" + other + "/balances").at("/data/0/reason").asText())
          .contains("--scope tokens");
      for (String path :
          List.of(
              "/blocks/" + skipped,
              "/tokens/" + other,
              "/tokens/native/holders",
              "/addresses/%s/balances?token=%s".formatted(other, other))) {
        assertThat(indexer.ask(path).body().path("detail").asText())
            .as(path)
            .contains("--scope tokens");
      }
      for (String sql : List.of("SELECT count() FROM transactions", "SELECT * FROM logs")) {
        assertThatThrownBy(() -> indexer.sql(sql)).hasMessageContaining("--scope tokens");
      }
      Chaintally.Outcome verified =
          Chaintally.run(
              "verify",
              rare.address(),
              "--all",
              "--at",
              skipped,
              "--api",
              indexer.apiUrl(),
              "--rpc",
              archive.url());
      assertThat(verified.status()).as(verified.err()).isZero();
    }
    Services services = Stack.platform().services();
    try (Client clickHouse = services.writer().connect()) {
      Cut cut = new Store(clickHouse, setup.network()).cut(skipped);
      assertThat(cut.height()).isLessThan(skipped);
      new NewEpoch(services, clickHouse, setup.network(), new Lease(clickHouse, setup.network()))
          .cutTo(cut);
    }
    try (Indexer indexer = setup.start()) {
      awaitDone(indexer, CHAIN);
      assertSameAsFull(indexer, "token IN ('%s', '%s')".formatted(rare.address(), item));
    }
  }

  @Test
  void withoutOldStateCoverageIsCompleteWhereADeploymentProvesIt() throws Exception {
    try (Gateway pruned =
            new Gateway(CHAIN, NodeOptions.defaults().withFinalityDepth(8).withStateHistory(4));
        Indexer indexer = Indexer.of(pruned.url()).scope(Scope.ALL_TOKENS).start()) {
      awaitDone(indexer, CHAIN);
      Expected.assertRows(
          indexer,
          "SELECT token, coverage FROM tokens WHERE token IN splitByChar(' ', '%s')"
              .formatted(
                  String.join(
                      " ", Lists.transform(CHAIN.head().tokens(TokenKind.ERC20), Token::address))),
          CHAIN.head().tokens(TokenKind.ERC20).stream()
              .map(
                  token ->
                      Expected.row(
                          token.address(), token.createdByFactory() ? "partial" : "complete"))
              .toList());
      assertBalances(indexer, CHAIN);
    }
  }

  @Test
  void reorganisationsAreFollowedAndACursorInAGapOutlivesThem() throws Exception {
    EvmChain chain = mined(93, 60);
    String token = chain.head().tokens(TokenKind.WRAPPER).get(0).address();
    try (Gateway node = new Gateway(chain);
        Indexer indexer = Indexer.of(node.url()).scope(Scope.ofTokens(List.of(token))).start()) {
      indexer.awaitBlock(chain.height(), chain.head().hash());
      long skipped =
          indexer
              .tables()
              .number(
                  "SELECT max(number) FROM numbers(52) WHERE number NOT IN (SELECT height FROM blocks)");
      String holders = "/tokens/" + token + "/holders?limit=1&";
      String cursor = indexer.get(holders + "at=" + skipped).get("next").asText();
      for (int[] step : new int[][] {{7, 8}, {3, 3}, {5, 40}}) {
        chain.reorganise(step[0], step[1]);
        indexer.awaitBlock(chain.height(), chain.head().hash());
        Expected.assertRows(
            indexer,
            "SELECT address, balance FROM balances",
            Expected.richList(chain.head(), token));
      }
      assertThat(indexer.get(holders + "cursor=" + cursor).at("/data/0/address").asText())
          .isEqualTo(Expected.richList(chain.at(skipped), token).get(1).get(0));
    }
  }

  /** A hole in the middle of an answer, or its start, shows only in the balances. */
  @ParameterizedTest
  @ValueSource(ints = {0, 30})
  void logsThatAProviderLeftOutAreFoundByTheAuditsAndIndexed(int blocksAfterCreation)
      throws Exception {
    Token token = CHAIN.head().tokens(TokenKind.ERC20).get(0);
    long hole = token.creationHeight() + blocksAfterCreation;
    try (Gateway node = new Gateway(CHAIN)) {
      AtomicBoolean mended = new AtomicBoolean();
      node.treatLogs(
          search -> {
            if (search.from() < 0) {
              return;
            }
            search
                .logs()
                .removeIf(
                    log ->
                        !mended.get()
                            && Gateway.heightOf(log) >= hole
                            && Gateway.heightOf(log) < hole + 9);
          });
      try (Indexer indexer =
          Indexer.of(node.url()).scope(Scope.ofTokens(List.of(token.address()))).start()) {
        indexer.awaitUntil(() -> indexer.pipeline().status().publishedHeight() == BLOCKS);
        mended.set(true);
        awaitDone(indexer, CHAIN);
        assertThat(indexer.tables().number("SELECT epoch FROM status")).isPositive();
        assertSameAsFull(indexer, "token = '%s'".formatted(token.address()));
      }
    }
  }

  private static EvmChain mined(long seed, int blocks) {
    EvmChain chain = new EvmChain(ChainConfig.small(seed));
    chain.mine(blocks);
    return chain;
  }

  private static void awaitDone(Indexer indexer, EvmChain chain) {
    indexer.awaitUntil(
        () ->
            indexer.pipeline().status().done()
                && indexer.tables().isAt(chain.height(), chain.head().hash()));
  }

  private static void assertBalances(Indexer indexer, EvmChain chain) {
    Set<String> spam =
        Set.copyOf(Lists.transform(chain.head().tokens(TokenKind.SPAM), Token::address));
    List<List<String>> listed =
        indexer.sql("SELECT token, address, balance FROM balances").stream()
            .filter(
                row -> !spam.contains(row.get(0)) && Expected.isExplained(chain.head(), row.get(0)))
            .toList();
    assertThat(listed)
        .containsExactlyInAnyOrderElementsOf(
            Iterables.filter(
                Expected.balanceRows(chain.head()), row -> !row.get(0).equals(Token.NATIVE)));
  }

  private static void assertEventsGiveTheBalances(Indexer indexer, String token)
      throws IOException {
    Map<String, BigInteger> held = new HashMap<>();
    String url =
        "%s/api/v1/%s/events?after=0-0&token=%s"
            .formatted(indexer.apiUrl(), indexer.network(), token);
    try (EventStream events = new EventStream(url)) {
      for (EventStream.Event event : events.untilBlock(CHAIN.head().hash())) {
        if (event.name().equals("change")) {
          held.put(
              event.data().get("address").asText(),
              new BigInteger(event.data().get("balance").asText()));
        }
      }
    }
    held.values().removeIf(balance -> balance.signum() == 0);
    assertThat(held).isNotEmpty().isEqualTo(CHAIN.head().balances().get(token));
  }

  private static void assertSameAsFull(Indexer indexer, String tokens) {
    assertSame(indexer, "SELECT * EXCEPT position FROM transfers WHERE " + tokens);
    assertSame(
        indexer, "SELECT token, coverage, transfers, first_height FROM tokens WHERE " + tokens);
    for (String view : List.of("tokens", "balances", "balance_changes", "token_days")) {
      assertSame(indexer, "SELECT * FROM %s WHERE %s AND %s".formatted(view, tokens, RELIABLE));
    }
  }

  private static void assertSame(Indexer indexer, String sql) {
    Expected.assertRows(indexer, sql, full.sql(sql));
  }
}
