package io.chaintally.app.served;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Table;
import io.chaintally.api.server.Access;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.api.server.Limits;
import io.chaintally.app.embedded.EmbeddedClickHouse.User;
import io.chaintally.app.testing.EventStream;
import io.chaintally.app.testing.EventStream.Event;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.TokenKind;
import java.io.IOException;
import java.math.BigInteger;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiveEventsTest {
  private static final EvmChain CHAIN =
      new EvmChain(ChainConfig.small(71).withTokens(TokenKind.REBASING));
  private static EvmNode node;
  private static Indexer indexer;
  private static String events;
  private static List<String> tokens;
  private static String ofTokens;

  /** A client's copy of the chain. After every block and reorganisation it is the ledger's. */
  private static final class Mirror {
    final BiPredicate<String, String> wanted;
    final Table<String, String, BigInteger> balances;
    Ledger top;

    Mirror(Ledger start, BiPredicate<String, String> wanted) {
      this.wanted = wanted;
      top = start;
      balances = start == null ? HashBasedTable.create() : expected();
    }

    void apply(List<Event> received) {
      for (Event event : received) {
        JsonNode data = event.data();
        if (event.name().equals("change")) {
          change(data);
          continue;
        }
        if (event.name().equals("block")) {
          Ledger block = CHAIN.at(data.get("hash").asText());
          assertThat(top == null ? block.height() == 0 : block.parentHash().equals(top.hash()))
              .as("%s follows", event)
              .isTrue();
          top = block;
        } else {
          assertThat(event.name()).isEqualTo("reorg");
          for (JsonNode removed : data.get("removed")) {
            assertThat(removed.get("hash").asText()).isEqualTo(top.hash());
            top = CHAIN.at(top.parentHash());
          }
        }
        assertThat(data.get("height").asLong()).isEqualTo(top.height());
        assertThat(balances).as("after %s", event).isEqualTo(expected());
      }
    }

    private void change(JsonNode data) {
      String token = data.get("token").asText();
      String address = data.get("address").asText();
      assertThat(wanted.test(token, address) || !Expected.isExplained(CHAIN.head(), token))
          .isTrue();
      if (Expected.isExplained(CHAIN.head(), token)) {
        BigInteger after = new BigInteger(data.get("balance").asText());
        assertThat(balances.row(token).getOrDefault(address, BigInteger.ZERO))
            .as("before %s", data)
            .isEqualTo(after.subtract(new BigInteger(data.get("delta").asText())));
        balances.row(token).compute(address, (key, old) -> after.signum() == 0 ? null : after);
      }
    }

    private Table<String, String, BigInteger> expected() {
      Table<String, String, BigInteger> table = HashBasedTable.create();
      Expected.balances(top).forEach((token, holders) -> table.row(token).putAll(holders));
      table.cellSet().removeIf(cell -> !wanted.test(cell.getRowKey(), cell.getColumnKey()));
      return table;
    }
  }

  @BeforeAll
  static void index() throws Exception {
    CHAIN.mine(220);
    node = EvmNode.start(CHAIN);
    indexer = Indexer.of(node.url()).genesis(CHAIN.genesisJson()).start();
    awaitHead();
    events = indexer.apiUrl() + "/api/v1/" + indexer.network() + "/events";
    tokens = List.copyOf(Expected.balances(CHAIN.head()).keySet());
    ofTokens = events + "?token=" + String.join(",", tokens);
  }

  @AfterAll
  static void stop() {
    indexer.close();
    node.close();
  }

  @Test
  void listenersFollowTheLedgerThroughAReorganisation() throws IOException {
    String token = CHAIN.head().tokens(TokenKind.ERC20).get(0).address();
    String whale = Expected.richList(CHAIN.head(), token).get(0).get(0);
    String ofWhale = events + "?address=" + whale.toUpperCase(Locale.ROOT);
    List<Mirror> mirrors =
        List.of(
            new Mirror(CHAIN.head(), (id, address) -> false),
            new Mirror(CHAIN.head(), (id, address) -> tokens.contains(id)),
            new Mirror(CHAIN.head(), (id, address) -> address.equals(whale)),
            new Mirror(CHAIN.head(), (id, address) -> address.equals(whale) && id.equals(token)));
    try (EventStream blocks = new EventStream(events);
        EventStream all = new EventStream(ofTokens);
        EventStream owner = new EventStream(ofWhale);
        EventStream both = new EventStream(ofWhale + "&token=" + token)) {
      List<EventStream> streams = List.of(blocks, all, owner, both);
      for (EventStream stream : streams) {
        Event ready = stream.next();
        assertThat(ready.name()).isEqualTo("ready");
        assertThat(ready.data().get("indexedHeight").asLong()).isEqualTo(CHAIN.height());
      }
      for (Runnable move : List.<Runnable>of(() -> CHAIN.mine(6), () -> CHAIN.reorganise(4, 5))) {
        move.run();
        for (int i = 0; i < streams.size(); i++) {
          List<Event> received = streams.get(i).untilBlock(CHAIN.head().hash());
          assertThat(indexer.get("/blocks/" + CHAIN.height()).get("data"))
              .as("it is readable once it is sent")
              .isEqualTo(Iterables.getLast(received).data());
          mirrors.get(i).apply(received);
        }
      }
    }
  }

  @Test
  void aStreamResumesInTheMiddleOfABlockThatHasSinceBeenReplaced() throws IOException {
    Mirror mirror = new Mirror(CHAIN.head(), (id, address) -> tokens.contains(id));
    List<Event> seen = new ArrayList<>();
    try (EventStream stream = new EventStream(ofTokens)) {
      stream.next();
      CHAIN.mine(3);
      seen.addAll(stream.untilBlock(CHAIN.at(CHAIN.height() - 1).hash()));
      seen.add(stream.next());
    }
    assertThat(Iterables.getLast(seen).name()).isEqualTo("change");
    CHAIN.reorganise(2, 4);
    awaitHead();

    // Broken off again among the retractions.
    try (EventStream stream = resume(seen)) {
      seen.addAll(stream.until(event -> event.data().path("retraction").asBoolean()));
    }
    try (EventStream stream = resume(seen)) {
      seen.addAll(stream.untilBlock(CHAIN.head().hash()));
    }
    mirror.apply(seen);
    assertThat(seen).filteredOn(event -> event.name().equals("reorg")).hasSize(1);
  }

  @Test
  void anAuditsCorrectionIsSentAndGoesWithItsBlock() throws IOException {
    String token = CHAIN.head().tokens(TokenKind.REBASING).get(0).address();
    String whale = Expected.richList(CHAIN.head(), token).get(0).get(0);
    try (EventStream stream = new EventStream(events + "?token=" + token + "&address=" + whale)) {
      CHAIN.mineRebase();
      stream.untilBlock(CHAIN.head().hash());

      JsonNode correction = stream.next().data();
      assertThat(correction.get("correction").asBoolean()).isTrue();
      assertThat(correction.get("height").asLong()).isEqualTo(CHAIN.height());
      assertThat(correction.get("balance").asText())
          .isEqualTo(CHAIN.head().balance(token, whale).toString());

      CHAIN.reorganise(1, 2);
      JsonNode retraction = stream.next().data();
      assertThat(retraction.get("retraction").asBoolean()).isTrue();
      assertThat(new BigInteger(retraction.get("delta").asText()).negate())
          .hasToString(correction.get("delta").asText());
      stream.untilBlock(CHAIN.head().hash());
    }
  }

  @Test
  void aClientThatDoesNotReadHoldsNobodyUpAndMissesNothing() throws IOException {
    try (EventStream stalled = new EventStream(ofTokens + "&after=0-0");
        EventStream twin = new EventStream(ofTokens + "&after=0-0")) {
      CHAIN.mine(1);
      List<Event> history = twin.untilBlock(CHAIN.head().hash());
      assertThat(history.toString().length())
          .as("more than the sockets hold")
          .isGreaterThan(800_000);

      new Mirror(null, (id, address) -> tokens.contains(id))
          .apply(stalled.untilBlock(CHAIN.head().hash()));
    }
  }

  @ParameterizedTest
  @CsvSource({"7-1, rewound", "1-999999, not from this index", "1-1-2-1-5, other tokens"})
  void anIdThatCannotBeResumedGetsAResetAndThenThePresent(String id, String reason)
      throws IOException {
    try (EventStream stream = new EventStream(events, "Last-Event-ID: " + id)) {
      Event reset = stream.next();
      assertThat(reset.name()).isEqualTo("reset");
      assertThat(reset.data().get("reason").asText()).contains(reason);

      CHAIN.mine(1);
      assertThat(stream.untilBlock(CHAIN.head().hash())).hasSize(1);
    }
  }

  @Test
  void aBlockWithTooManyChangesGetsAReset() throws IOException {
    String token = "0x" + "77".repeat(20);
    String before;
    try (EventStream stream = new EventStream(events + "?token=" + token)) {
      before = stream.next().id();
    }
    CHAIN.mine(1);
    awaitHead();
    indexer.sql(
        """
   INSERT INTO _changes (height, sequence, token, address)
   SELECT height, sequence, '%s', toString(number) FROM _blocks, numbers(50001) AS holders WHERE hash = '%s'
   """
            .formatted(token, CHAIN.head().hash()),
        User.SINK);

    try (EventStream stream =
        new EventStream(events + "?token=" + token, "Last-Event-ID: " + before)) {
      Event reset = stream.next();
      assertThat(reset.name()).isEqualTo("reset");
      assertThat(reset.data().get("reason").asText()).contains("more than 50000");
    }
  }

  @Test
  void aBadParameterIsNamed() {
    String many =
        IntStream.rangeClosed(0, 100)
            .mapToObj("0x%040x"::formatted)
            .collect(Collectors.joining(","));
    for (String query : List.of("address=" + many, "address=0x1", "token=?", "after=x", "at=1")) {
      assertThat(indexer.ask("/events?" + query).body().get("detail").asText())
          .contains("parameter " + query.substring(0, query.indexOf('=')));
    }
    assertThat(Served.send(Served.request(events, "Last-Event-ID", "x")).body())
        .contains("400", "Last-Event-ID");
  }

  @Test
  void listenersAreCountedAndPollingEndsWithTheLast() throws IOException {
    Duration time = Duration.ofSeconds(60);
    Limits limits = new Limits(new Limits.PerClient(1000, 1), 1, time, 1, time, 2);
    Access access = new Access(limits, List.of("127.0.0.0/8"), List.of(), Duration.ZERO);
    String path = "/api/v1/" + indexer.network() + "/events";
    try (Served api = Served.of(indexer.network(), ApiSettings.DEFAULT.with(access))) {
      try (EventStream first = new EventStream(api.url() + path);
          EventStream second = new EventStream(api.url() + path, "X-Forwarded-For: 192.0.2.1")) {
        assertThat(first.next().data()).isEqualTo(second.next().data());
        assertThat(api.get(path).statusCode()).isEqualTo(429);
        assertThat(api.get(path, "X-Forwarded-For", "192.0.2.2").statusCode()).isEqualTo(503);
        assertThat(api.get("/api/v1/networks").statusCode()).isEqualTo(200);
        assertThat(isPolling()).isTrue();
      }
      // Each write shows who has gone.
      for (int i = 0; i < 2; i++) {
        CHAIN.mine(1);
        awaitHead();
      }
      api.awaitOpen(0, "events");
      await().atMost(time).until(() -> !isPolling());
    }
  }

  @Test
  void anAnswerKeepsItsTagUntilItChanges() {
    Access access =
        new Access(Access.PRIVATE.limits(), List.of(), List.of(), Duration.ofSeconds(3));
    String top = "/api/v1/" + indexer.network() + "/tokens/native/holders";
    try (Served api = Served.of(indexer.network(), ApiSettings.DEFAULT.with(access))) {
      assertThat(api.get(top).headers().firstValue("Cache-Control")).hasValue("public, max-age=3");
      for (String path : List.of(top, "/api/v1/networks")) {
        String tag = api.get(path).headers().firstValue("ETag").orElseThrow();
        HttpResponse<String> same = api.get(path, "If-None-Match", "\"other\", " + tag);
        assertThat(same.statusCode()).isEqualTo(304);
        assertThat(same.headers().firstValue("ETag")).hasValue(tag);

        CHAIN.mine(1);
        indexer.awaitUntil(() -> api.get(path, "If-None-Match", tag).statusCode() == 200);
      }
      awaitHead();
    }
  }

  private static boolean isPolling() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(stack -> List.of(stack).stream())
        .anyMatch(frame -> frame.toString().contains("LiveEvents.poll("));
  }

  private static EventStream resume(List<Event> seen) throws IOException {
    // As a browser does: the URL stays that of the first request.
    return new EventStream(
        ofTokens + "&after=0-0", "Last-Event-ID: " + Iterables.getLast(seen).id());
  }

  private static void awaitHead() {
    indexer.awaitBlock(CHAIN.height(), CHAIN.head().hash());
  }
}
