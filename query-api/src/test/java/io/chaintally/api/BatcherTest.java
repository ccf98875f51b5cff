package io.chaintally.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BatcherTest {
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void stop() {
    threads.shutdownNow();
  }

  @Test
  void eachGetsTheAnswerToItsOwnQuestionFromASharedQuery() {
    AtomicInteger queries = new AtomicInteger();
    Batcher<Integer, Map<String, String>> batcher =
        new Batcher<>(
            (question, keys) -> {
              queries.incrementAndGet();
              assertThat(keys).hasSizeLessThanOrEqualTo(Batcher.MAX_KEYS);
              Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
              return Maps.toMap(keys, key -> question + key);
            });

    List<CompletableFuture<Void>> askers =
        IntStream.range(0, 200)
            .mapToObj(
                asker ->
                    CompletableFuture.runAsync(
                        () -> {
                          List<String> keys =
                              IntStream.range(0, 30).mapToObj(i -> asker + "/" + i).toList();
                          assertThat(batcher.get(asker % 3, keys))
                              .containsAllEntriesOf(Maps.toMap(keys, key -> asker % 3 + key));
                        },
                        threads))
            .toList();

    askers.forEach(CompletableFuture::join);
    assertThat(queries.get()).isLessThan(200);
  }

  @Test
  void queriesThatHangOrFailHoldNobodyElseUp() {
    CountDownLatch never = new CountDownLatch(1);
    int hanging = Runtime.getRuntime().availableProcessors();
    CountDownLatch started = new CountDownLatch(hanging);
    Batcher<String, String> batcher =
        new Batcher<>(
            (question, keys) -> {
              if (question.equals("fail")) {
                throw Problem.unavailable("down");
              } else if (question.startsWith("hang")) {
                started.countDown();
                Uninterruptibles.awaitUninterruptibly(never);
              }
              return question;
            });
    IntStream.range(0, hanging)
        .forEach(i -> threads.execute(() -> batcher.get("hang" + i, List.of("a"))));
    Uninterruptibles.awaitUninterruptibly(started);

    assertThatThrownBy(() -> batcher.get("fail", List.of("a"))).isInstanceOf(Problem.class);
    assertThat(batcher.get("fine", List.of("a"))).isEqualTo("fine");
    never.countDown();
  }
}
