package io.chaintally.ingest.hathor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.avro.HathorOutput;
import io.chaintally.avro.HathorStep;
import io.chaintally.ingest.ChainSource;
import io.chaintally.ingest.Finding;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Failure;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.hathor.HathorChain;
import io.chaintally.simnode.hathor.HathorConfig;
import io.chaintally.simnode.hathor.HathorNode;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HathorSourceTest {
  private final HathorChain chain = new HathorChain(HathorConfig.small(4), 80);
  private final HathorNode node = new HathorNode(chain);
  private final HathorSource source = new HathorSource(HathorSettings.of(node.url()));

  @AfterEach
  void close() {
    source.close();
    node.close();
  }

  @Test
  void faultsAndResumesChangeNoStep() {
    chain.play(600);
    open(source);
    List<SourceBlock> clean = readAll(source, -1);
    assertThat(Iterables.getLast(clean).hash()).isEqualTo(chain.truth().stepHash());

    node.injectFaults(0.01);
    source.resumeAfter(40, clean.get(40).hash());
    assertThat(readAll(source, 40)).isEqualTo(clean.subList(41, clean.size()));
  }

  @Test
  void acknowledgingMakesTheNodeSendNothingTwice() {
    chain.play(800);
    open(source);
    readAll(source, -1);

    // Two greetings took an event each.
    assertThat(node.eventsSent()).isGreaterThan(2_000).isEqualTo(chain.events().size() + 2);
  }

  @Test
  void itStopsReadingWhileNoStepIsCommitted() {
    chain.play(6_000);
    open(source);

    AtomicLong last = new AtomicLong();
    long held =
        await()
            .pollInterval(Duration.ofMillis(300))
            .until(() -> source.head().height(), height -> last.getAndSet(height) == height);
    assertThat(held).isLessThan(chain.truth().step());
    assertThat(Iterables.getLast(readAll(source, -1)).height()).isEqualTo(chain.truth().step());
  }

  @ParameterizedTest
  @CsvSource({"mainnet,,,network", ",other,,peer_id", ",,other,stream_id"})
  void anotherStreamIsRefusedAtTheStartAndOnTheWay(
      String network, String peer, String stream, String field) {
    Map<String, String> stored = open(source);
    long top = Iterables.getLast(readAll(source, -1)).height();
    HathorNode.Identity usual = HathorNode.Identity.USUAL;
    // So short that the node would send nothing after the cursor.
    node.restartAs(
        new HathorNode.Identity(
            requireNonNullElse(network, usual.network()),
            requireNonNullElse(peer, usual.peer()),
            requireNonNullElse(stream, usual.stream())),
        new HathorChain(HathorConfig.small(4)).events());

    assertThatThrownBy(() -> source.open(stored, 0))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(field);
    assertThat(failureAfter(top)).hasMessageContaining(field);
  }

  @ParameterizedTest
  @CsvSource({"10,ends at event", "300,has another event"})
  void aQueueThatWasRestoredFromASnapshotIsRefused(int moves, String message) {
    open(source);
    long top = Iterables.getLast(readAll(source, -1)).height();
    node.restartAs(
        HathorNode.Identity.USUAL, new HathorChain(HathorConfig.small(5), moves).events());

    assertThat(failureAfter(top)).hasMessageContaining(message);
  }

  @Test
  void aShieldedInputStopsItAfterTheStepsBefore() throws IOException {
    open(source);
    long top = Iterables.getLast(readAll(source, -1)).height();
    add(
        """
        {"hash": "aa", "version": 1, "timestamp": 1, "outputs": [], "metadata": {"voided_by": []},
         "inputs": [{"tx_id": "bb", "index": 0, "spent_output": {"commitment": "cc"}}]}
        """);

    assertThat(failureAfter(top)).hasMessageContaining("aa moves a shielded amount");
    assertThat(source.header(top)).isNotNull();
  }

  @Test
  void authoritiesAreNoMoneyAndLargeAmountsStayExact() throws IOException {
    String uid = "cd".repeat(32);
    add(
        """
        {"hash": "%s", "version": 2, "timestamp": 1, "inputs": [], "tokens": [], "metadata": {"voided_by": []},
         "token_name": "A\\u0000", "token_symbol": "A",
         "outputs": [{"value": 1, "token_data": 129, "decoded": {"address": "H1"}},
                     {"value": 18446744073709551617, "token_data": 1, "decoded": {"address": "H1", "timelock": 7}}]}
        """
            .formatted(uid));
    open(source);

    HathorStep step = Iterables.getLast(readAll(source, -1)).frame().getHathor();
    assertThat(step.getVertices().get(0).getOutputs())
        .containsExactly(
            new HathorOutput(
                1, uid, Amounts.toBytes(new BigInteger("18446744073709551617")), "H1", 7L));
    assertThat(step.getTokens().get(0).getName()).isEqualTo("A");
  }

  @Test
  void aNodeWithoutAWalletIndexIsFollowedAndCheckWarns() {
    node.dropWalletIndex();
    open(source);

    assertThat(
            readAll(source, -1).stream()
                .flatMap(step -> step.frame().getHathor().getTokens().stream()))
        .isNotEmpty()
        .allMatch(token -> token.getName() != null && token.getVersion() == null);
    try (HathorProbe probe = new HathorProbe(new Provider(node.url() + "/v1a/"), null)) {
      assertThat(probe.contact().head()).isEqualTo(chain.events().size() - 1);
      assertThat(probe.abilities(0, 0)).singleElement().returns(Finding.Level.WARN, Finding::level);
    }
  }

  @Test
  void theRewardLockIsTheNodesAndCannotChange() {
    Map<String, String> stored = open(source);
    assertThat(stored).containsEntry("rewardLock", "6");

    try (HathorSource other =
            new HathorSource(new HathorSettings(new Provider(node.url()), null, 7));
        HathorNode bare = new HathorNode(chain.events(), HathorNode.Identity.USUAL);
        HathorSource ofBare = new HathorSource(HathorSettings.of(bare.url()))) {
      assertThatThrownBy(() -> other.open(stored, 0)).hasMessageContaining("for 6 blocks, not 7");
      assertThatThrownBy(() -> open(ofBare)).hasMessageContaining("--reward-lock");
    }
  }

  @Test
  void aWrongUrlIsExplainedWithoutItsKey() {
    try (HathorSource lost = new HathorSource(HathorSettings.of(node.url() + "/secret-key"))) {
      assertThatThrownBy(() -> open(lost))
          .hasMessageContainingAll("HTTP 404", "--enable-event-queue")
          .hasMessageNotContaining("secret-key");
    }
  }

  private void add(String vertex) throws IOException {
    ObjectNode event =
        Json.object().put("id", chain.events().size()).put("type", "NEW_VERTEX_ACCEPTED");
    chain.events().add(event.set("data", Json.read(vertex.getBytes(UTF_8))));
  }

  @CanIgnoreReturnValue
  private static Map<String, String> open(HathorSource source) {
    Map<String, String> settings = source.open(Map.of(), 0);
    source.resumeAfter(-1, null);
    return settings;
  }

  private Throwable failureAfter(long top) {
    return await()
        .pollInterval(Duration.ofMillis(10))
        .until(
            () -> catchThrowable(() -> assertThat(source.head().height()).isEqualTo(top)),
            error -> error instanceof Failure);
  }

  /** As ingest does, up to the node's newest event. */
  @CanIgnoreReturnValue
  private static List<SourceBlock> readAll(HathorSource source, long after) {
    List<SourceBlock> steps = new ArrayList<>();
    for (boolean more = true; more; ) {
      try {
        ChainSource.Head head = source.head();
        long top = after + steps.size();
        steps.addAll(source.fetch(top + 1, (int) (head.height() - top)));
        source.committed(head.height());
        more = head.heldBack();
      } catch (NodeException routine) {
        more = true;
      }
    }
    return steps;
  }
}
