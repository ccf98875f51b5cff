package io.chaintally.api;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;

/**
 * Lets look-ups that arrive together share one query. A lone one runs at once, and those that come
 * while others run are gathered.
 *
 * @param <Q> what look-ups must have in common
 * @param <R> the result for a set of keys
 */
final class Batcher<Q, R> {
  /** Keeps the keys under ClickHouse's limit on the size of a parameter. */
  static final int MAX_KEYS = 500;

  /** How long a slow query can hold others up. With less, a busy engine would get tiny batches. */
  private static final Duration PATIENCE = Duration.ofMillis(250);

  private final class Batch {
    final Set<String> keys = new HashSet<>();
    final CompletableFuture<R> result = new CompletableFuture<>();
  }

  private final BiFunction<Q, Set<String>, R> query;
  private final Semaphore turns =
      new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), true);
  private final Map<Q, Batch> gathering = new HashMap<>();

  Batcher(BiFunction<Q, Set<String>, R> query) {
    this.query = query;
  }

  /** The result for these keys, at most {@link #MAX_KEYS}, and perhaps for others. */
  R get(Q question, Collection<String> keys) {
    Batch batch;
    boolean leads = false;
    synchronized (this) {
      batch = gathering.get(question);
      if (batch == null || batch.keys.size() + keys.size() > MAX_KEYS) {
        batch = new Batch();
        gathering.put(question, batch);
        leads = true;
      }
      batch.keys.addAll(keys);
    }
    if (leads) {
      run(question, batch);
    }
    return Budget.await(batch.result);
  }

  private void run(Q question, Batch batch) {
    boolean hasTurn = Uninterruptibles.tryAcquireUninterruptibly(turns, PATIENCE);
    synchronized (this) {
      gathering.remove(question, batch);
    }
    batch.result.completeAsync(
        () -> {
          try {
            return query.apply(question, batch.keys);
          } finally {
            turns.release(hasTurn ? 1 : 0);
          }
        },
        Runnable::run);
  }
}
