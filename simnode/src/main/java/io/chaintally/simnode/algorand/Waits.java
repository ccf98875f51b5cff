package io.chaintally.simnode.algorand;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.javalin.http.Context;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Requests that wait for a round, without a thread each: clients give up on many of them. */
final class Waits implements AutoCloseable {
  private static final Duration LIMIT = Duration.ofSeconds(60);
  private static final long CHECK_MILLIS = 10;

  private record Wait(BooleanSupplier ready, CompletableFuture<Boolean> over) {}

  private final Queue<Wait> waits = new ConcurrentLinkedQueue<>();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("simnode-waits").setDaemon(true).build());

  @SuppressWarnings("FutureReturnValueIgnored") // It runs until close.
  Waits() {
    timer.scheduleWithFixedDelay(this::check, CHECK_MILLIS, CHECK_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Answers once ready, or after a minute. */
  void answerWhen(Context context, BooleanSupplier ready, Runnable answer) {
    if (ready.getAsBoolean()) {
      answer.run();
      return;
    }
    CompletableFuture<Boolean> over =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(false, LIMIT.toSeconds(), TimeUnit.SECONDS);
    waits.add(new Wait(ready, over));
    context.future(() -> over.thenRun(answer));
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private void check() {
    waits.removeIf(
        wait ->
            wait.over().isDone() || (wait.ready().getAsBoolean() && wait.over().complete(true)));
  }
}
