package io.chaintally.app.scopes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.chaintally.app.testing.Expected;
import io.chaintally.avro.EvmTokenLogs;
import io.chaintally.chains.Scope;
import io.chaintally.chains.evm.Hex;
import io.chaintally.chains.evm.LogShape;
import io.chaintally.chains.evm.TokenMove;
import io.chaintally.chains.evm.TokenMoves;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.ingest.evm.EvmSettings;
import io.chaintally.ingest.evm.EvmSource;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Failure;
import io.chaintally.simnode.RpcError;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.simnode.evm.Token;
import io.chaintally.simnode.evm.TokenKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The token scopes' fetch, without the stages behind it, against providers with bad habits. */
class LogFetchTest {
  private static final EvmChain CHAIN = new EvmChain(ChainConfig.small(91));
  private static final int LAST = 140;

  @BeforeAll
  static void mine() {
    CHAIN.mine(LAST + 20);
  }

  @Test
  void anHonestNodeIsAskedForFewHeadersAndNoReceipts() {
    try (Gateway node = new Gateway(CHAIN)) {
      assertFetchesAll(node);
      assertThat(node.calls("eth_getLogs")).isLessThanOrEqualTo(4);
      assertThat(node.calls("eth_getBlockByNumber")).isLessThan(15);
      assertThat(node.calls("eth_getBlockReceipts")).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "eth_getLogs is limited to a 10 range",
        "query exceeds max block range 10",
        "block range is too wide",
        "request timed out",
        "no"
      })
  void aLimitOnTheRangeIsLearned(String message) {
    AtomicInteger refusals = new AtomicInteger();
    try (Gateway node = new Gateway(CHAIN)) {
      node.treatLogs(
          search -> {
            if (search.span() > 10) {
              refusals.incrementAndGet();
              throw new RpcError(message.equals("no") ? -32000 : -32005, message);
            }
          });
      assertFetchesAll(node);
      assertThat(refusals.get()).isBetween(1, 7);
    }
  }

  @Test
  void aSuggestedRangeIsTakenEvenFromTheEndOfALongMessage() {
    List<Long> spans = new CopyOnWriteArrayList<>();
    try (Gateway node = new Gateway(CHAIN)) {
      node.treatLogs(
          search -> {
            spans.add(search.span());
            if (search.span() > 13) {
              throw new RpcError(
                  -32602,
                  "Log response size exceeded. %s Try [0x%x, 0x%x]"
                      .formatted("And so on. ".repeat(30), search.from(), search.from() + 12));
            }
          });
      assertFetchesAll(node);
      assertThat(spans).startsWith(16L, 13L);
    }
  }

  @Test
  void aBlockWithMoreLogsThanTheLimitComesFromItsReceipts() {
    try (Gateway node = new Gateway(CHAIN)) {
      node.treatLogs(
          search -> {
            if (search.logs().size() > 15) {
              throw new RpcError(-32005, "query returned more than 15 results");
            }
          });
      assertFetchesAll(node);
      assertThat(node.calls("eth_getBlockReceipts")).isPositive();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 77})
  void aSilentCapLosesNothing(int cap) {
    assertSurvives(
        search ->
            search
                .logs()
                .subList(Math.min(cap, search.logs().size()), search.logs().size())
                .clear());
  }

  @Test
  void aWideSearchThatIsAlwaysAnsweredWithNothingLosesNothing() {
    assertSurvives(search -> search.logs().removeIf(log -> search.span() > 20));
  }

  @Test
  void everyOtherAnswerMayBeEmpty() {
    AtomicInteger searches = new AtomicInteger();
    assertSurvives(
        search -> {
          if (searches.incrementAndGet() % 2 == 1) {
            search.logs().clear();
          }
        });
  }

  @Test
  void logsThatAreShuffledRepeatedRemovedOrOutOfRangeAreNotTaken() {
    AtomicInteger searches = new AtomicInteger();
    assertSurvives(
        search -> {
          List<JsonNode> logs = search.logs();
          Collections.reverse(logs);
          switch (logs.isEmpty() ? 0 : searches.incrementAndGet()) {
            case 1 -> logs.add(logs.get(logs.size() - 1));
            case 2 ->
                ((ObjectNode) logs.get(logs.size() - 1)).put("removed", true).put("data", "0x");
            case 3 -> ((ObjectNode) logs.get(logs.size() - 1)).put("blockNumber", "0xffff");
            case 4 ->
                ((ObjectNode) logs.get(logs.size() - 1)).put("blockHash", CHAIN.head().hash());
            default -> {}
          }
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"0x0", "0x1940000000000"})
  void timesThatLogsGetWrongComeFromHeaders(String timestamp) {
    assertSurvives(
        search ->
            search.logs().forEach(log -> ((ObjectNode) log).put("blockTimestamp", timestamp)));
  }

  @Test
  void nearTheHeadTheBloomShowsAnEmptyAnswerToBeWrong() {
    try (Gateway node = new Gateway(CHAIN);
        EvmSource source = open(Scope.ALL_TOKENS, node)) {
      node.treatLogs(search -> search.logs().clear());
      assertThat(transfers(source.fetch(LAST, 10)))
          .isEqualTo(expected(LAST, LAST + 9, Scope.ALL_TOKENS));
    }
  }

  @Test
  void aRangeWithTooManyBytesEndsEarlyAndWhole() {
    String fat = "0x" + "00".repeat(16_000);
    try (Gateway node = new Gateway(CHAIN);
        EvmSource source = open(Scope.ALL_TOKENS, node)) {
      node.treatLogs(
          search ->
              search.logs().stream()
                  .filter(log -> !isPlain(log.get("address").asText()))
                  .forEach(log -> ((ObjectNode) log).put("data", fat)));
      List<SourceBlock> blocks = source.fetchFinal(0, LAST);
      long last = Iterables.getLast(blocks).height();
      assertThat(last).isLessThan(LAST / 2);
      assertThat(transfers(blocks)).isEqualTo(expected(0, last, Scope.ALL_TOKENS));
    }
  }

  @Test
  void aLimitOnAddressesIsLearned() {
    Scope scope =
        Scope.ofTokens(Lists.transform(CHAIN.head().tokens().subList(0, 9), Token::address));
    try (Gateway node = new Gateway(CHAIN);
        EvmSource source = open(scope, node)) {
      node.treatLogs(
          search -> {
            if (search.contracts() > 2) {
              throw RpcError.server("too many addresses in the filter");
            }
          });
      assertThat(transfers(fetchAll(source))).isEqualTo(expected(0, LAST, scope));
      assertThat(transfers(source.fetch(LAST, 10))).isEqualTo(expected(LAST, LAST + 9, scope));
    }
  }

  @Test
  void aProviderIsNotAskedBeyondItsHeadOrAgainForWhatItFindsTooWide() {
    List<Long> refused = new CopyOnWriteArrayList<>();
    List<Long> askedOfLaggard = new CopyOnWriteArrayList<>();
    try (Gateway laggard =
            new Gateway(CHAIN, NodeOptions.defaults().withFinalityDepth(8).withHeadStuckAt(40));
        Gateway narrow = new Gateway(CHAIN);
        Gateway generous = new Gateway(CHAIN);
        EvmSource source = open(Scope.ALL_TOKENS, laggard, narrow, generous)) {
      laggard.treatLogs(search -> askedOfLaggard.add(search.to()));
      narrow.treatLogs(
          search -> {
            if (search.span() > 2) {
              refused.add(search.span());
              throw new RpcError(-32005, "maximum block range: 2");
            }
          });
      List<SourceBlock> blocks = new ArrayList<>();
      for (int from = 0; from < LAST; from += 10) {
        blocks.addAll(source.fetchFinal(from, 10));
      }
      assertThat(transfers(blocks)).isEqualTo(expected(0, LAST - 1, Scope.ALL_TOKENS));
      assertThat(askedOfLaggard).allMatch(height -> height <= 40);
      assertThat(refused).doesNotHaveDuplicates().isSortedAccordingTo(Comparator.reverseOrder());
      assertThat(generous.calls("eth_getLogs")).isLessThanOrEqualTo(2 * LAST / 10 + 2);
    }
  }

  @Test
  void aTokenStartsAtItsCreationWithOrWithoutOldState() {
    try (Gateway archive = new Gateway(CHAIN);
        Gateway pruned = new Gateway(CHAIN, NodeOptions.defaults().withStateHistory(4))) {
      for (Token token :
          Iterables.concat(
              CHAIN.head().tokens(TokenKind.ERC20).subList(0, 4),
              CHAIN.head().tokens(TokenKind.WRAPPER))) {
        for (Gateway node : List.of(archive, pruned)) {
          try (EvmSource source = source(Scope.ofTokens(List.of(token.address())), node)) {
            assertThat(source.startHeight(null)).isEqualTo(token.creationHeight());
          }
        }
      }
      try (EvmSource source = source(Scope.ofTokens(List.of("0x" + "12".repeat(20))), archive)) {
        assertThatThrownBy(() -> source.startHeight(null))
            .isInstanceOf(Failure.class)
            .hasMessageContaining("is no contract");
      }
    }
  }

  private static void assertSurvives(Consumer<Gateway.Search> habit) {
    try (Gateway node = new Gateway(CHAIN)) {
      node.treatLogs(habit);
      assertFetchesAll(node);
    }
  }

  private static void assertFetchesAll(Gateway node) {
    try (EvmSource source = open(Scope.ALL_TOKENS, node)) {
      assertThat(transfers(fetchAll(source))).isEqualTo(expected(0, LAST, Scope.ALL_TOKENS));
    }
  }

  private static List<SourceBlock> fetchAll(EvmSource source) {
    List<SourceBlock> blocks = new ArrayList<>();
    for (long next = 0; next <= LAST; next = Iterables.getLast(blocks).height() + 1) {
      blocks.addAll(source.fetchFinal(next, (int) Math.min(source.rangeLength(), LAST - next + 1)));
    }
    return blocks;
  }

  private static EvmSource source(Scope scope, Gateway... nodes) {
    List<Provider> providers =
        Stream.of(nodes).map(node -> new Provider(node.url().toString())).toList();
    return new EvmSource(
        new RpcClient(providers, null), new EvmSettings(null, 256, Set.of(), scope));
  }

  private static EvmSource open(Scope scope, Gateway... nodes) {
    EvmSource source = source(scope, nodes);
    source.open(Map.of(), 0);
    source.head();
    return source;
  }

  private static List<List<String>> transfers(List<SourceBlock> blocks) {
    List<List<String>> rows = new ArrayList<>();
    for (SourceBlock block : blocks) {
      for (EvmTokenLogs transaction : block.frame().getEvm().getTokenLogs()) {
        for (TokenMove move : TokenMoves.of(transaction.getLogs()).moves()) {
          if (isPlain(move.contract()) && move.shape() == LogShape.ERC20) {
            rows.add(
                Expected.row(
                    block.hash(),
                    block.frame().getTime(),
                    Hex.of(transaction.getTransactionHash()),
                    move.contract(),
                    move.from(),
                    move.to(),
                    move.amount()));
          }
        }
      }
    }
    return rows;
  }

  private static List<List<String>> expected(long from, long to, Scope scope) {
    List<List<String>> rows = new ArrayList<>();
    for (Ledger block : LongStream.rangeClosed(from, to).mapToObj(CHAIN::at).toList()) {
      block.transfers().stream()
          .filter(one -> isPlain(one.token()) && scope.keeps(one.token()))
          .forEach(
              one ->
                  rows.add(
                      Expected.row(
                          block.hash(),
                          block.time(),
                          one.transactionHash(),
                          one.token(),
                          one.from(),
                          one.to(),
                          one.amount())));
    }
    assertThat(rows).isNotEmpty();
    return rows;
  }

  /** The other kinds take the decoder's rules, which ScopesTest covers. */
  private static boolean isPlain(String id) {
    return CHAIN
        .head()
        .token(id)
        .filter(
            token -> token.standard() == Token.Standard.ERC20 && token.kind() != TokenKind.WRAPPER)
        .isPresent();
  }
}
