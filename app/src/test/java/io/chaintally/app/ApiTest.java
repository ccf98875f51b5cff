package io.chaintally.app;

import static io.chaintally.app.testing.Expected.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.Token;
import io.chaintally.simnode.evm.TokenKind;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApiTest {
  private static final int HEAD = 80;
  private static final String NOBODY = "0x" + "ab".repeat(20);
  private static final EvmChain CHAIN = new EvmChain(ChainConfig.small(41));
  private static EvmNode node;
  private static Indexer indexer;
  private static String holder;

  @BeforeAll
  static void index() throws Exception {
    CHAIN.mine(HEAD);
    node = EvmNode.start(CHAIN);
    indexer = Indexer.of(node.url()).genesis(CHAIN.genesisJson()).start();
    indexer.awaitBlock(HEAD, CHAIN.head().hash());
    holder = Expected.richList(CHAIN.head(), token(TokenKind.ERC20)).get(0).get(0);
  }

  @AfterAll
  static void stop() {
    indexer.close();
    node.close();
  }

  @ParameterizedTest
  @CsvSource({"desc, 80", "asc, 80", "desc, 33", "asc, 33"})
  void richListsPageBothWays(String sort, int height) {
    for (String token : List.of("native", token(TokenKind.ERC20), token(TokenKind.ERC721))) {
      List<List<String>> expected = new ArrayList<>();
      for (List<String> each : Expected.richList(CHAIN.at(height), token)) {
        expected.add(row(expected.size() + 1, each.get(0), each.get(1)));
      }
      List<List<String>> ordered = sort.equals("asc") ? Lists.reverse(expected) : expected;
      String path = "/tokens/" + token + "/holders";
      String query = "sort=" + sort + "&at=" + height;

      assertThat(allPages(path, query, "rank", "address", "balance")).isEqualTo(ordered);
      for (int from : List.of(1, ordered.size() - 2, ordered.size())) {
        assertThat(
                cells(
                    indexer.get(path + "?limit=3&from=" + from + "&" + query),
                    "rank",
                    "address",
                    "balance"))
            .isEqualTo(ordered.subList(from, Math.min(from + 3, ordered.size())));
      }
    }
  }

  @Test
  void sharesAndTotalsAreThoseOfTheHeight() {
    String token = token(TokenKind.WRAPPER);
    Ledger past = CHAIN.at(50);
    JsonNode top = indexer.get("/tokens/" + token + "/holders?at=50").at("/data/0");

    assertThat(top.get("share").asDouble() * past.supply(token).doubleValue())
        .isCloseTo(top.get("balance").asDouble(), withinPercentage(1e-9));
    JsonNode info = indexer.get("/tokens/" + token + "?at=50").get("data");
    assertThat(info.get("supply").asText()).isEqualTo(past.supply(token).toString());
    assertThat(info.get("holders").asInt()).isEqualTo(past.balances().get(token).size());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 17, HEAD})
  void anAddressHoldsWhatTheLedgerSays(int height) {
    List<List<String>> listed =
        allPages(
            "/addresses/" + holder.toUpperCase(Locale.ROOT) + "/balances",
            "at=" + height,
            "token",
            "balance");

    assertThat(listed.stream().filter(row -> Expected.isExplained(CHAIN.head(), row.get(0))))
        .containsExactlyInAnyOrderElementsOf(
            Expected.balanceRows(CHAIN.at(height)).stream()
                .filter(row -> row.get(1).equals(holder))
                .map(row -> row(row.get(0), row.get(2)))
                .toList());
  }

  @Test
  void changesComeNewestFirst() {
    String token = token(TokenKind.ERC20);

    assertThat(
            allPages(
                "/addresses/" + holder + "/changes",
                "token=" + token,
                "height",
                "delta",
                "balance"))
        .isNotEmpty()
        .isEqualTo(
            Lists.reverse(new Expected(CHAIN).changes()).stream()
                .filter(row -> row.get(1).equals(token) && row.get(2).equals(holder))
                .map(row -> row(row.get(0), row.get(3), row.get(4)))
                .toList());
  }

  @Test
  void aTimeNamesTheLastBlockAtOrBeforeIt() {
    Instant time = CHAIN.at(30).time().plusSeconds(1);
    long expected =
        LongStream.range(0, HEAD)
            .filter(h -> !CHAIN.at(h).time().isAfter(time))
            .max()
            .orElseThrow();

    assertThat(indexer.get("/tokens/native?at=" + time).get("height").asLong()).isEqualTo(expected);
    assertThat(indexer.sql("SELECT * FROM height_at(time = '" + time + "')"))
        .containsExactly(row(expected));
    Expected.assertRows(
        indexer,
        "SELECT address, balance FROM balances_at(token = 'native', height = (SELECT * FROM height_at(time = '%s')))"
            .formatted(time),
        Expected.richList(CHAIN.at(expected), "native"));
  }

  @Test
  void whatIsNotKnownIsNullWithAReason() {
    String older = token(TokenKind.GENESIS);
    JsonNode unknown =
        indexer.get("/addresses/" + NOBODY + "/balances?token=" + older).at("/data/0");
    JsonNode none = indexer.get("/addresses/" + NOBODY + "/balances?token=native").at("/data/0");
    JsonNode spam = indexer.get("/tokens/" + token(TokenKind.SPAM)).get("data");

    assertThat(unknown.get("balance").isNull()).isTrue();
    assertThat(unknown.get("reason").asText()).contains("genesis");
    assertThat(none.get("balance").asText()).isEqualTo("0");
    assertThat(spam.get("coverage").asText()).isEqualTo("unreliable");
    assertThat(spam.get("supply").isNull()).isTrue();
    assertThat(indexer.ask("/tokens/" + older + "/holders?at=0").status()).isEqualTo(422);
  }

  @Test
  void tokensHaveTheirContractsNamesAndAreFoundByPrefix() {
    List<List<String>> listed =
        allPages("/tokens", "search=0x", "id", "name", "symbol", "decimals");

    assertThat(listed).hasSizeGreaterThan(8);
    for (List<String> row : listed) {
      Token token = CHAIN.head().token(row.get(0)).orElseThrow();
      if (token.kind() != TokenKind.HOSTILE_NAME) {
        assertThat(row).isEqualTo(row(row.get(0), token.name(), token.symbol(), token.decimals()));
      }
    }
    Token wanted = CHAIN.head().tokens(TokenKind.ERC20).get(0);
    String lastWord = wanted.name().substring(wanted.name().lastIndexOf(' ') + 1);
    for (String search :
        List.of(
            wanted.symbol().substring(0, 2).toLowerCase(Locale.ROOT),
            lastWord,
            wanted.address().substring(0, 8))) {
      assertThat(cells(indexer.get("/tokens?search=" + search), "id"))
          .contains(row(wanted.address()));
    }
    assertThat(
            indexer
                .get("/tokens?search=" + URLEncoder.encode("') OR 1 --\\\t%", UTF_8))
                .get("data"))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "/tokens/native/holders?at=81, 422, from 0 to 80",
    "/tokens/native/holders?at=2199-01-01, 422, past the last indexed block",
    "/tokens/native/holders?at=1999-01-01, 422, before the first indexed block",
    "/tokens/native/holders?at=01/02/2026, 400, parameter at",
    "/tokens/native/holders?height=5, 400, this route takes",
    "/tokens/native/holders?limit=1001, 400, from 1 to 1000",
    "/tokens/native/holders?sort=up, 400, desc or asc",
    "/tokens/native/holders?from=-1, 400, parameter from",
    "/tokens/native/holders?cursor=e30, 400, parameter cursor",
    "/tokens/0xabababababababababababababababababababab/holders, 404, not indexed",
    "/tokens/usdc, 400, contract address",
    "/addresses/0x12/balances, 400, 40 hex digits",
    "/blocks/81, 404, from 0 to 80",
    "/nothing, 404, not found"
  })
  void aRequestThatCannotBeAnsweredSaysWhy(String path, int status, String detail) {
    Indexer.Reply reply = indexer.ask(path);

    assertThat(reply.status()).isEqualTo(status);
    assertThat(reply.contentType()).startsWith("application/problem+json");
    assertThat(reply.body().get("detail").asText()).contains(detail);
  }

  @Test
  void laterPagesStayAtTheFirstPagesBlockUntilThatIsReplaced() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(42));
    chain.mine(20);
    try (EvmNode moving = EvmNode.start(chain);
        Indexer live = Indexer.of(moving.url()).genesis(chain.genesisJson()).start()) {
      live.awaitBlock(20, chain.head().hash());
      String next =
          "/tokens/native/holders?cursor="
              + live.get("/tokens/native/holders?limit=5").get("next").asText();
      chain.mine(5);
      live.awaitBlock(25, chain.head().hash());

      JsonNode page = live.get(next + "&limit=5");
      assertThat(page.get("indexedHeight").asInt()).isEqualTo(20);
      assertThat(cells(page, "address", "balance"))
          .isEqualTo(Expected.richList(chain.at(20), "native").subList(5, 10));

      chain.reorganise(7, 8);
      live.awaitBlock(26, chain.head().hash());
      assertThat(live.ask(next).status()).isEqualTo(409);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DROP TABLE _ranks | ACCESS_DENIED
          INSERT INTO _reverts VALUES (1, 2) | ACCESS_DENIED
          SELECT * FROM file('absent.csv', 'CSV', 'a String') | ACCESS_DENIED
          SELECT 1 SETTINGS workload = 'default' | SETTING_CONSTRAINT_VIOLATION
          SELECT 1 SETTINGS max_memory_usage_for_user = 0 | SETTING_CONSTRAINT_VIOLATION
          SELECT * FROM balances_at(token = 'native', height = 81) | not indexed yet
          SELECT * FROM balances_at(token = 'nothing', height = 1) | No balances are indexed
          SELECT * FROM height_at(time = '2199-01-01') | past the last indexed block
          """)
  void theAnalystIsRefused(String sql, String error) {
    assertThatThrownBy(() -> indexer.sql(sql)).hasMessageContaining(error);
  }

  @Test
  void theManualsQueriesGiveRows() throws IOException {
    String page =
        Files.readString(Path.of(System.getProperty("chaintally.root"), "docs", "sql.md"));
    List<String> queries =
        Pattern.compile("```sql\\n(.*?)```", Pattern.DOTALL)
            .matcher(page)
            .results()
            .map(block -> block.group(1))
            .toList();

    assertThat(queries)
        .isNotEmpty()
        .allSatisfy(query -> assertThat(indexer.sql(query)).isNotEmpty());
  }

  @Test
  void theAnalystMaySetWhatGrafanaSets() {
    assertThat(
            indexer.sql(
                "SELECT count() FROM blocks SETTINGS max_execution_time = 64, limit = 1000"))
        .containsExactly(row(HEAD + 1));
  }

  private static String token(TokenKind kind) {
    return CHAIN.head().tokens(kind).get(0).address();
  }

  /** Walks to the end by next, and checks that previous leads back through the same pages. */
  private static List<List<String>> allPages(String path, String query, String... fields) {
    List<JsonNode> pages = Lists.newArrayList(List.of(indexer.get(path + "?limit=7&" + query)));
    JsonNode page = pages.get(0);
    while (page.hasNonNull("next")) {
      page = indexer.get(path + "?limit=7&cursor=" + page.get("next").asText());
      pages.add(page);
    }
    for (int i = pages.size() - 2; i >= 0; i--) {
      page = indexer.get(path + "?limit=7&cursor=" + page.get("previous").asText());
      assertThat(page.get("data")).isEqualTo(pages.get(i).get("data"));
    }
    assertThat(page.get("previous").isNull()).isTrue();
    return pages.stream().flatMap(each -> cells(each, fields).stream()).toList();
  }

  private static List<List<String>> cells(JsonNode answer, String... fields) {
    return answer
        .get("data")
        .valueStream()
        .map(row -> Stream.of(fields).map(f -> row.get(f).asText(null)).toList())
        .toList();
  }
}
