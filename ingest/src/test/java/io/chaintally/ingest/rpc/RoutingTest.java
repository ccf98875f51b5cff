package io.chaintally.ingest.rpc;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.ingest.NodeException;
import io.chaintally.schemas.Failure;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two providers, of which the first has something wrong with it. */
class RoutingTest {
  private final ScriptedNode bad = new ScriptedNode();
  private final ScriptedNode good = new ScriptedNode();
  private final RpcClient rpc = ScriptedNode.clientOf(bad, good);

  @AfterEach
  void stop() {
    rpc.close();
    bad.close();
    good.close();
  }

  @ParameterizedTest
  @CsvSource({
    "-32601, the method echo does not exist/is not available",
    "-32004, Method not supported",
    "-32000, missing trie node",
    "-32002, No state available for block 7",
    "4444, pruned history unavailable",
    "-32000, header not found",
    "-32603, internal error",
    "-32002, request timed out",
    "-32005, project ID request rate exceeded",
    "-32005, daily request count exceeded"
  })
  void anErrorOfOneProviderIsNotPassedOn(int code, String message) {
    bad.failWith(code, message);

    assertEchoes(3);
    assertThat(bad.seen).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 301, 401, 402, 403, 404, 405, 408, 429, 500, 502, 503, 504})
  void anHttpFailureOfOneProviderIsNotPassedOn(int status) {
    bad.faults.refuse(status, "<html>", null);

    assertEchoes(3);
    assertThat(health(0).failures()).isPositive();
    assertThat(health(1).failures()).isZero();
  }

  @Test
  void aLoneProvidersInternalErrorIsPassedOnOnlyIfItLasts() {
    bad.script =
        call -> {
          if (bad.seen.size() != 3) {
            throw new io.chaintally.simnode.RpcError(-32603, "internal error");
          }
          return "mended";
        };
    try (RpcClient alone = ScriptedNode.clientOf(bad)) {
      assertThat(alone.call("eth_call", 1).require("it").asText()).isEqualTo("mended");
      assertThat(requireNonNull(alone.call("eth_call", 1).error()).isRevert()).isFalse();
    }
  }

  @Test
  void aRevertIsFinalWhateverItSays() {
    String message = "execution reverted: daily limit exceeded, state unavailable, try again";
    bad.failWith(3, message);
    good.failWith(3, message);

    RpcError error = requireNonNull(rpc.call("eth_call", 1).error());

    assertThat(error.isRevert()).isTrue();
    assertThat(error.isPruned()).isFalse();
    assertThat(bad.faults.requests() + good.faults.requests()).isOne();
  }

  @Test
  void prunedHistoryIsAFailureOnlyOnceEveryProviderHasSaidSo() {
    bad.failWith(4444, "pruned history unavailable");
    good.faults.refuse(429, "", "600");
    assertThatThrownBy(() -> rpc.call("echo", 1).require("block 1"))
        .isInstanceOf(NodeException.class);

    good.faults.serve();
    good.failWith(4444, "pruned history unavailable");
    try (RpcClient both = ScriptedNode.clientOf(bad, good)) {
      assertThatThrownBy(() -> both.call("echo", 1).require("block 1")).isInstanceOf(Failure.class);
    }
  }

  @Test
  void missingStateWaitsForAProviderThatHasOnlyJustGoneAway() {
    bad.failWith(-32000, "missing trie node");
    assertEchoes(1);
    good.faults.refuse(429, "", "600");

    assertThatThrownBy(() -> rpc.call("eth_call", 1))
        .isInstanceOf(NodeException.class)
        .hasMessageContaining("is limited");
  }

  @Test
  void aLackingMethodIsRememberedForThatProviderAndTriedAgainLater() {
    bad.failWith(-32601, "method not found");
    good.failWith(-32601, "method not found");
    for (int i = 0; i < 10; i++) {
      assertThat(requireNonNull(rpc.call("echo", i).error()).isUnsupported()).isTrue();
    }
    assertThat(bad.seen).hasSizeLessThan(5);

    bad.echo();

    assertThat(rpc.call("other", 1).result()).isNotNull();
    await().until(() -> rpc.call("echo", 1).result() != null);
  }

  @Test
  void aFailedCheckCountsAgainstTheSenderAndAnotherIsAsked() {
    bad.script = call -> "wrong";
    ResultCheck<JsonNode> check =
        (index, result) -> {
          if (!result.asText().equals("right")) {
            throw new NodeException("not right");
          }
        };

    Answer<JsonNode> answer =
        rpc.send(List.of(Call.of("echo", "right")), ResultReader.TREE, check).get(0);

    assertThat(answer.provider()).isEqualTo(health(1).provider());
    assertThat(health(0).failures()).isOne();
    assertThat(health(0).lastError()).isEqualTo("not right");
    assertThat(health(1).retries()).isOne();
  }

  @Test
  void aDoubtedAnswerIsAskedOfAnotherNextTime() {
    Call call = Call.of("echo", 1);
    Answer<JsonNode> first = rpc.call("echo", 1);

    rpc.doubt(call, first);

    for (int i = 0; i < 10; i++) {
      assertThat(rpc.call("echo", 1).provider()).isNotEqualTo(first.provider());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void retryAfterRestsOneProviderWhileTheOtherGoesOn(boolean asDate) {
    ZonedDateTime later = ZonedDateTime.now(ZoneOffset.UTC).plusMinutes(10);
    bad.faults.refuse(429, "", asDate ? DateTimeFormatter.RFC_1123_DATE_TIME.format(later) : "600");
    assertEchoes(20);
    assertThat(bad.faults.requests()).isOne();
    assertThat(health(0).state()).isEqualTo("limited");

    // With nobody else, a short rest would be waited out.
    good.faults.refuse(429, "", "600");
    bad.faults.serve();
    assertThatThrownBy(() -> rpc.call("echo", 1)).isInstanceOf(NodeException.class);
    assertThat(bad.faults.requests()).isOne();
  }

  @ParameterizedTest
  @CsvSource({"402, ''", "429, Monthly capacity limit exceeded", "403, Daily quota reached"})
  void aUsedUpQuotaPausesTheProviderUntilItServesAgain(int status, String body) {
    bad.faults.refuse(status, body, "1");
    assertEchoes(1);
    assertThat(health(0).state()).isEqualTo("paused");

    bad.faults.serve();
    good.faults.refuse(status, body, "600");

    assertEchoes(1);
    assertThat(rpc.health()).map(ProviderHealth::state).containsExactly("ok", "paused");
  }

  @Test
  void aFailingProviderIsLeftAloneAndThenProbed() {
    bad.faults.refuse(500, "", null);
    assertEchoes(50);
    assertThat(bad.faults.requests()).isLessThan(10);

    bad.faults.serve();

    await().atMost(Duration.ofSeconds(30)).until(() -> echo(1) == 1 && !bad.seen.isEmpty());
  }

  @Test
  void theBreakerStopsRequestsToAProviderThatIsDown() {
    bad.faults.refuse(503, "", null);
    try (RpcClient alone = ScriptedNode.clientOf(bad)) {
      assertThatThrownBy(() -> alone.call("echo", 1)).hasMessageContaining("HTTP 503");
      assertThat(alone.health().get(0).state()).isEqualTo("failing");

      bad.faults.serve();

      await().ignoreExceptions().until(() -> alone.call("echo", 1).result() != null);
      assertThat(bad.faults.requests()).isLessThan(8);
    }
  }

  @Test
  void theQuickerProviderGetsMostRequests() {
    bad.latency = Duration.ofMillis(400);

    assertEchoes(30);

    assertThat(bad.seen).hasSizeLessThan(8);
  }

  @Test
  void loadIsSpreadOverHealthyProviders() {
    for (int i = 0; i < 8; i++) {
      int number = i;
      new Thread(() -> rpc.call(ScriptedNode.HOLD, number)).start();
    }

    await().until(() -> bad.seen.size() == 4 && good.seen.size() == 4);
    bad.releases.release(4);
    good.releases.release(4);
    await().until(() -> health(0).inFlight() + health(1).inFlight() == 0);
  }

  @Test
  void batchesShrinkForTheProviderThatRefusesThem() {
    bad.batchLimit = 7;
    List<Call> calls = IntStream.range(0, 300).mapToObj(i -> Call.of("echo", i)).toList();

    assertThat(rpc.send(calls, ResultReader.TREE))
        .map(answer -> answer.require("it").asInt())
        .isEqualTo(IntStream.range(0, 300).boxed().toList());
    assertThat(health(0).batchSize()).isLessThan(100);
    assertThat(health(1).batchSize()).isEqualTo(100);
  }

  @Test
  void aRefusedKeyIsNamedAndNoSecretIsShown() {
    Provider keyed =
        new Provider(bad.url() + "/path-secret", Map.of("Authorization", "Bearer header-secret"));
    try (RpcClient twice = new RpcClient(List.of(keyed, keyed), null)) {
      bad.failWith(-32603, "internal error for path-secret and header-secret");
      assertThat(twice.call("echo", 1).toString()).contains("***").doesNotContain("secret");
      assertThat(twice.health().toString()).doesNotContain("secret");
      assertThat(twice.health())
          .map(ProviderHealth::provider)
          .containsExactly("" + keyed, keyed + "#2");

      bad.faults.refuse(401, "bad key path-secret", null);
      assertThatThrownBy(() -> twice.call("echo", 1))
          .isInstanceOf(RefusedException.class)
          .hasMessageContainingAll("HTTP 401", "key")
          .hasMessageNotContaining("secret");
    }
  }

  @ParameterizedTest
  @CsvSource({"'X-Key', 'secret\u2026'", "'X-Key secret', 'value'", "'', 'secret'"})
  void aBadHeaderIsRefusedWithoutItsValue(String name, String value) {
    assertThatThrownBy(() -> new Provider(good.url(), Map.of(name, value)))
        .isInstanceOf(Failure.class)
        .hasNoCause()
        .hasMessageNotContaining("secret");
  }

  @Test
  void headersGoWithEveryRequest() {
    Provider provider = new Provider(good.url(), Map.of("X-Key", "value"));

    assertThat(provider.request().build().header("X-Key")).isEqualTo("value");
  }

  private void assertEchoes(int times) {
    for (int i = 0; i < times; i++) {
      assertThat(echo(i)).isEqualTo(i);
    }
  }

  private int echo(int number) {
    return rpc.call("echo", number).require("the echo").asInt();
  }

  private ProviderHealth health(int index) {
    return rpc.health().get(index);
  }
}
