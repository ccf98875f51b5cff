package io.chaintally.app.cli;

import static io.chaintally.app.testing.Expected.row;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import io.chaintally.api.Network;
import io.chaintally.api.export.ExportFormat;
import io.chaintally.api.export.ExportSummary;
import io.chaintally.api.server.Access;
import io.chaintally.api.server.Limits;
import io.chaintally.app.testing.Chaintally.Outcome;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Front;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.OtherApi;
import io.chaintally.chains.Scope;
import io.chaintally.simnode.RpcError;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.simnode.evm.Token;
import io.chaintally.simnode.evm.TokenKind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.Headers;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.commons.csv.CSVFormat;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HolderExportTest {
  private static final int HEAD = 70;
  private static final int FINAL = 60;
  private static final EvmChain CHAIN = new EvmChain(ChainConfig.small(43));
  private static final OkHttpClient HTTP = new OkHttpClient();
  private static final ObjectMapper JSON = new ObjectMapper();
  private static EvmNode node;
  private static Indexer indexer;
  private static String token;

  private record Download(int status, Headers headers, String body) {
    List<List<String>> columns(String... names) throws IOException {
      assertThat(status).as(body).isEqualTo(200);
      return csv(body, names);
    }
  }

  @BeforeAll
  static void index() throws Exception {
    CHAIN.mine(HEAD);
    node = EvmNode.start(CHAIN, NodeOptions.defaults().withFinalityDepth(HEAD - FINAL));
    indexer = Indexer.of(node.url()).genesis(CHAIN.genesisJson()).start();
    indexer.awaitBlock(HEAD, CHAIN.head().hash());
    token = first(TokenKind.ERC20).address();
  }

  @AfterAll
  static void stop() {
    indexer.close();
    node.close();
  }

  @ParameterizedTest
  @CsvSource({"'', 60", "at=33, 33", "allow=unfinal, 70"})
  void theListAndItsTotalsAreTheLedgers(String query, int height) throws IOException {
    Ledger ledger = CHAIN.at(height);
    for (String id : List.of("native", token, first(TokenKind.ERC721).address())) {
      List<List<String>> expected = Expected.richList(ledger, id);
      Download list = get(indexer.apiUrl(), id, query);

      assertThat(list.columns("address", "balance")).isNotEmpty().isEqualTo(expected);
      assertThat(Iterables.getLast(list.columns("rank"))).isEqualTo(row(expected.size()));
      assertThat(
              Stream.of("Height", "Block-Hash", "Count", "Sum")
                  .map(name -> list.headers().get("Chaintally-" + name)))
          .containsExactlyElementsOf(
              row(height, ledger.hash(), expected.size(), ledger.supply(id)));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ERC20, at=61, 422, The newest final block is 60",
    "ERC20, at=61&allow=incomplete, 422, not final",
    "ERC20, at=71&allow=unfinal, 422, not indexed",
    "GENESIS, allow=unfinal, 422, allow=incomplete",
    "ERC20, format=xml, 400, format",
    "ERC20, min=1.000, 400, min",
    "ERC20, min=1.55e1, 400, min",
    "ERC20, exclude=0x12, 400, exclude",
    "ERC20, allow=all, 400, allow"
  })
  void whatCouldBeWrongIsRefused(TokenKind kind, String query, int status, String words)
      throws IOException {
    Download refusal = get(indexer.apiUrl(), first(kind).address(), query);

    assertThat(refusal.status()).isEqualTo(status);
    assertThat(refusal.body()).contains(words);
  }

  @Test
  void aDateMeansTheLastBlockBeforeItsStart() throws IOException {
    Instant start = Instant.parse("2025-01-09T00:00:00Z");
    long height =
        IntStream.rangeClosed(1, HEAD)
            .filter(each -> !CHAIN.at(each).time().isAfter(start))
            .count();

    assertThat(get(indexer.apiUrl(), token, "at=2025-01-09").columns("address", "balance"))
        .isEqualTo(Expected.richList(CHAIN.at(height), token));
  }

  @Test
  void anIncompleteListSaysSoAndHasOnlyTrueBalances() throws IOException {
    String old = first(TokenKind.GENESIS).address();
    Download list = get(indexer.apiUrl(), old, "allow=incomplete");

    assertThat(list.headers().get("Chaintally-Export")).contains("\"coverage\":\"partial\"");
    assertThat(list.columns("address", "balance"))
        .isNotEmpty()
        .isSubsetOf(
            CHAIN.at(FINAL).balances().get(old).entrySet().stream()
                .map(each -> row(each.getKey(), each.getValue()))
                .toList());
  }

  @Test
  void aHostileNameStaysText() throws IOException {
    Token hostile = first(TokenKind.HOSTILE_NAME);
    Download list = get(indexer.apiUrl(), hostile.address(), "format=jsonl");
    List<JsonNode> lines =
        JSON.readerFor(JsonNode.class).<JsonNode>readValues(list.body()).readAll();

    assertThat(list.body() + list.headers()).matches("[ -~\n]*");
    assertThat(lines.get(0).get("symbol").asText()).isEqualTo(hostile.symbol());
    assertThat(lines.get(0).get("hash").asText()).isEqualTo(CHAIN.at(FINAL).hash());
    assertThat(
            lines.stream()
                .skip(1)
                .map(line -> row(line.get("address").asText(), line.get("balance").asText())))
        .containsExactlyElementsOf(Expected.richList(CHAIN.at(FINAL), hostile.address()));
    assertThat(holders(indexer.apiUrl(), hostile.address(), "--all").err().replace("\n", ""))
        .contains("Holders: " + (lines.size() - 1))
        .doesNotContainPattern("[\\p{Cc}\\p{Cf}]");
  }

  @Test
  void theNodeMarksContractsAtThatBlockAndADelegationIsNone() throws IOException {
    List<String> holders =
        Lists.transform(Expected.richList(CHAIN.at(FINAL), token), row -> row.get(0));
    Map<String, String> code =
        Map.of(
            holders.get(0),
            "0x6080",
            holders.get(1),
            "0xef0100" + "ab".repeat(20),
            holders.get(2),
            "0x");
    try (Front front = new Front(node.handler(), call -> code.get(call.param(0).asText()));
        OtherApi api = api(front.asked(), 3, Limits.MAX_TIME)) {
      List<List<String>> marks = get(api.url(), token, "").columns("isContract");

      assertThat(marks.subList(0, 3)).containsExactly(row(true), row(false), row(false));
      assertThat(marks.subList(3, marks.size())).containsOnly(row(""));
      assertThat(front.calls())
          .hasSize(3)
          .allMatch(call -> call.param(1).get("blockHash").asText().equals(CHAIN.at(FINAL).hash()));
    }
  }

  @Test
  void withoutOldStateTheIndexMarksOnlyWhatItProves() throws IOException {
    List<List<String>> truth = get(indexer.apiUrl(), "native", "").columns("address", "isContract");
    try (Front pruned =
            new Front(
                node.handler(),
                call -> {
                  throw RpcError.server("missing trie node");
                });
        OtherApi api = api(pruned.asked(), 1000, Limits.MAX_TIME)) {
      List<List<String>> proven = get(api.url(), "native", "").columns("address", "isContract");

      assertThat(Lists.transform(truth, row -> row.get(1))).containsOnly("true", "false");
      assertThat(Lists.transform(proven, row -> row.get(1))).contains("true", "false");
      assertThat(proven.stream().filter(row -> !row.get(1).isEmpty())).isSubsetOf(truth);
    }
  }

  @Test
  void theCommandLeavesOutExclusionsAndSmallBalances(@TempDir Path folder) throws IOException {
    List<List<String>> all = Expected.richList(CHAIN.at(40), token);
    List<List<String>> expected = all.subList(3, all.size() - 2);
    Path exclusions =
        Files.writeString(
            folder.resolve("team.csv"),
            "Name;Wallet\r\nTreasury;%s\r\nÉlodie;\"%s\"\r\nGone;0x%s\r\n"
                .formatted(
                    all.get(0).get(0).toUpperCase(Locale.ROOT), all.get(2).get(0), "c".repeat(40)),
            UTF_16);
    Path output = folder.resolve("out.csv");

    Outcome outcome =
        holders(
            indexer.apiUrl(),
            token,
            "--at",
            40,
            "--exclude-file",
            exclusions,
            "--exclude",
            all.get(1).get(0),
            "--min",
            Iterables.getLast(expected).get(1),
            "--output",
            output);

    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(csv(Files.readString(output), "address", "balance")).isEqualTo(expected);
    BigInteger sum =
        expected.stream()
            .map(row -> new BigInteger(row.get(1)))
            .reduce(BigInteger.ZERO, BigInteger::add);
    assertThat(outcome.err())
        .contains(
            CHAIN.at(40).hash(),
            "Holders: %d. Sum: %s ".formatted(expected.size(), sum),
            "Excluded: 3, of 4");
    assertThat(folder.toFile().list()).containsOnly("team.csv", "out.csv");
  }

  @Test
  void anExportThatRunsOutOfTimeBreaksTheTransferAndLeavesNoFile(@TempDir Path folder)
      throws IOException {
    CountDownLatch released = new CountDownLatch(1);
    try (Front silent =
            new Front(
                node.handler(),
                call -> {
                  Uninterruptibles.awaitUninterruptibly(released);
                  return null;
                });
        OtherApi api = api(silent.asked(), 1000, Duration.ofSeconds(2))) {
      try {
        assertThatThrownBy(() -> get(api.url(), token, "")).isInstanceOf(IOException.class);
        Outcome outcome = holders(api.url(), token, "--output", folder.resolve("out.csv"));

        assertThat(outcome.status()).isOne();
        assertThat(outcome.err()).contains("cut off");
        assertThat(folder).isEmptyDirectory();
      } finally {
        released.countDown();
      }
    }
  }

  @Test
  void aListThatEndsEarlyWithoutAnErrorIsNotDelivered() throws IOException {
    Download whole = get(indexer.apiUrl(), token, "");
    ExportSummary summary =
        JSON.readValue(whole.headers().get("Chaintally-Export"), ExportSummary.class);
    String shorter = whole.body().substring(0, whole.body().stripTrailing().lastIndexOf('\n') + 1);

    try (ExportFile file = new ExportFile(null)) {
      assertThatThrownBy(
              () ->
                  file.receive(
                      new ByteArrayInputStream(shorter.getBytes(UTF_8)), ExportFormat.CSV, summary))
          .hasMessageContaining("cut off");
    }
  }

  @Test
  void aTokenScopeExportsABlockThatItSkipped() throws Exception {
    Token rare = first(TokenKind.BYTES32_SYMBOL);
    try (Indexer scoped =
            Indexer.of(node.url()).scope(Scope.ofTokens(List.of(rare.address()))).start();
        OtherApi nodeless = new OtherApi(Access.PRIVATE, OtherApi.network(scoped, null))) {
      scoped.awaitBlock(HEAD, CHAIN.head().hash());
      int skipped =
          IntStream.iterate(FINAL, height -> height > 0, height -> height - 1)
              .filter(height -> scoped.ask("/blocks/" + height).status() == 422)
              .findFirst()
              .orElseThrow();
      String path =
          "/api/v1/%s/tokens/%s/export?at=%d".formatted(scoped.network(), rare.address(), skipped);
      Download list = get(scoped.apiUrl() + path);
      Download earlier = get(nodeless.url() + path);

      assertThat(list.headers().get("Chaintally-Block-Hash")).isEqualTo(CHAIN.at(skipped).hash());
      assertThat(list.columns("isContract")).doesNotContain(row(""));
      assertThat(earlier.headers().get("Chaintally-Block-Hash"))
          .isEqualTo(CHAIN.at(Long.parseLong(earlier.headers().get("Chaintally-Height"))).hash());
      assertThat(list.columns("address", "balance"))
          .isEqualTo(earlier.columns("address", "balance"))
          .isEqualTo(Expected.richList(CHAIN.at(skipped), rare.address()));
    }
  }

  private static Token first(TokenKind kind) {
    return CHAIN.head().tokens(kind).get(0);
  }

  private static OtherApi api(Network.Node asked, int contractChecks, Duration time) {
    Limits limits = new Limits(null, 4, Limits.MAX_TIME, 4, time, 1, contractChecks);
    return new OtherApi(Access.of(limits), OtherApi.network(indexer, asked));
  }

  private static Download get(String api, String id, String query) throws IOException {
    return get("%s/api/v1/%s/tokens/%s/export?%s".formatted(api, indexer.network(), id, query));
  }

  private static Download get(String url) throws IOException {
    try (Response response = HTTP.newCall(new Request.Builder().url(url).build()).execute()) {
      return new Download(response.code(), response.headers(), response.body().string());
    }
  }

  private static List<List<String>> csv(String text, String... columns) throws IOException {
    return CSVFormat.DEFAULT.builder().setHeader().get().parse(new StringReader(text)).stream()
        .map(row -> Stream.of(columns).map(row::get).toList())
        .toList();
  }

  private static Outcome holders(String api, Object... more) {
    return InProcess.run(
        Stream.concat(Stream.of("holders", "--api", api), Stream.of(more)).toList());
  }
}
