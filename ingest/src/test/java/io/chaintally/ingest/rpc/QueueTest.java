package io.chaintally.ingest.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.ingest.NodeException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The order in which requests reach a provider, and which of them share one. */
class QueueTest {
  private final ScriptedNode node = new ScriptedNode();
  private final RpcClient rpc = ScriptedNode.clientOf(node);
  private final ExecutorService callers = Executors.newCachedThreadPool();

  @AfterEach
  void stop() {
    callers.shutdownNow();
    rpc.close();
    node.close();
  }

  @Test
  void usersGoFirstThenTheHeadThenTheRestInOrder() {
    Member member = new Member(node.provider(), "one", 1);
    Dispatcher dispatcher = new Dispatcher(null, () -> {});
    List<Question<String>> question = List.of(new Question<>("q", "m", Question.ANY_HEIGHT));
    Function<Priority, Lease> acquire =
        priority ->
            dispatcher.acquire(new Ticket(Route.DEFAULT.at(priority)), List.of(member), question);
    List<Lease> held = Stream.generate(() -> acquire.apply(Priority.USER)).limit(3).toList();
    List<String> served = new CopyOnWriteArrayList<>();
    Semaphore finish = new Semaphore(0);
    for (String name : List.of("BACKGROUND 1", "BACKGROUND 2", "HEAD 1", "USER 1", "USER 2")) {
      int before = dispatcher.waiting();
      callers.execute(
          () -> {
            Lease lease = acquire.apply(Priority.valueOf(name.substring(0, name.length() - 2)));
            served.add(name);
            finish.acquireUninterruptibly();
            dispatcher.release(lease);
          });
      until(() -> dispatcher.waiting() > before);
    }

    // Each priority has one slot more than the next, so each release admits one of them.
    int[] admitted = {2, 1, 2};
    for (int i = 0; i < admitted.length; i++) {
      dispatcher.release(held.get(i));
      for (int j = 0; j < admitted[i]; j++) {
        int done = Arrays.stream(admitted, 0, i).sum() + j;
        until(() -> served.size() > done);
        assertThat(served).hasSize(done + 1);
        finish.release();
      }
    }

    assertThat(served)
        .containsExactly("USER 1", "USER 2", "HEAD 1", "BACKGROUND 1", "BACKGROUND 2");
  }

  @Test
  void aQueuedDuplicateIsSentOnceAtTheHigherPriority() throws Exception {
    int held = fillAllSlots();
    Future<JsonNode> background = queue(Priority.BACKGROUND, "wanted");
    Future<JsonNode> user = queue(Priority.USER, "wanted");

    // Too many are still in flight for a request of the background.
    node.releases.release();
    until(() -> node.seen.size() > held);
    node.releases.release(100);

    assertThat(user.get()).isEqualTo(background.get());
    assertThat(node.seen).containsOnlyOnce("wanted");
  }

  @Test
  void callersOfARequestInFlightGetAResultEach() throws Exception {
    node.script = call -> Map.of("list", List.of(1, 2));
    Future<JsonNode> first = callers.submit(() -> hold(Priority.BACKGROUND, "x"));
    until(() -> node.seen.size() == 1);
    Future<JsonNode> second = queue(Priority.BACKGROUND, "x");
    node.releases.release();

    assertThat(first.get()).hasToString("{\"list\":[1,2]}");
    assertThat(second.get()).isEqualTo(first.get()).isNotSameAs(first.get());
    assertThat(node.faults.requests()).isOne();
  }

  @Test
  void oneCallersInterruptDoesNotFailAnother() throws Exception {
    fillAllSlots();
    Future<JsonNode> leader = queue(Priority.BACKGROUND, "x");
    Future<JsonNode> follower = queue(Priority.BACKGROUND, "x");

    leader.cancel(true);
    until(() -> rpc.waiting() == 1);
    node.releases.release(100);

    assertThat(follower.get().asText()).isEqualTo("x");
    assertThat(rpc.health().get(0).failures()).isZero();
  }

  @Test
  void closingEndsTheWait() {
    fillAllSlots();
    Future<JsonNode> waiting = queue(Priority.BACKGROUND, "x");

    rpc.close();

    assertThatThrownBy(waiting::get).hasCauseInstanceOf(NodeException.class);
  }

  @Test
  void theRateCapsBatchesAndConcurrency() {
    try (RpcClient capped = new RpcClient(List.of(node.provider()), 3)) {
      List<Call> calls = IntStream.range(0, 7).mapToObj(i -> Call.of("echo", i)).toList();

      assertThat(capped.send(calls, ResultReader.TREE)).hasSize(7);
      assertThat(node.faults.requests()).isGreaterThanOrEqualTo(3);
      assertThat(capped.health().get(0).batchSize()).isEqualTo(3);
      assertThat(capped.health().get(0).concurrency()).isEqualTo(3);
    }
  }

  /** The provider's own, and the two that only higher priorities get. */
  private int fillAllSlots() {
    int slots = rpc.health().get(0).concurrency() + 2;
    for (int i = 0; i < slots; i++) {
      String name = "filler " + i;
      var unused = callers.submit(() -> hold(Priority.USER, name));
    }
    until(() -> node.seen.size() == slots);
    return slots;
  }

  private Future<JsonNode> queue(Priority priority, String name) {
    int before = rpc.waiting();
    Future<JsonNode> result = callers.submit(() -> hold(priority, name));
    until(() -> rpc.waiting() > before);
    return result;
  }

  private JsonNode hold(Priority priority, String name) {
    return rpc.at(priority).call(ScriptedNode.HOLD, name).require(name);
  }

  private static void until(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(5)).until(condition);
  }
}
