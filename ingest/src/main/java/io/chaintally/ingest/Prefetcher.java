package io.chaintally.ingest;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.chaintally.ingest.ChainSource.Head;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Fetches runs of blocks in parallel and hands them out in order. */
final class Prefetcher implements AutoCloseable {
  private static final int THREADS = 4;
  private static final int RUNS_AHEAD = 2 * THREADS;
  private static final int RUN_BYTES = 2 << 20;
  private static final int MAX_RUN_BLOCKS = 50;

  /**
   * @param finalHeight as the node gave it before the block was fetched. A later value could call a
   *     block final that was orphaned in between.
   */
  record Fetched(SourceBlock block, long finalHeight) {}

  private final ChainSource source;
  private final Deque<Future<List<Fetched>>> runs = new ArrayDeque<>();
  private final Retry retry =
      Retry.of(
          "blocks",
          RetryConfig.custom()
              .maxAttempts(4)
              .intervalFunction(IntervalFunction.ofExponentialBackoff(Duration.ofMillis(10), 3))
              .retryExceptions(NodeException.class)
              .build());
  private ExecutorService threads = newThreads();
  private long nextToFetch;

  Prefetcher(ChainSource source) {
    this.source = source;
  }

  /** Waits for the block at {@code from}, and returns it with those after it that are ready. */
  List<Fetched> take(long from, long to, Head head, int typicalBytes) throws InterruptedException {
    if (runs.isEmpty()) {
      nextToFetch = from;
    }
    int runLength = Ints.constrainToRange(RUN_BYTES / typicalBytes, 1, MAX_RUN_BLOCKS);
    while (runs.size() < RUNS_AHEAD && nextToFetch <= to) {
      long first = nextToFetch;
      int count = (int) Math.min(runLength, to - first + 1);
      runs.add(threads.submit(() -> fetch(first, count, head)));
      nextToFetch += count;
    }
    List<Fetched> blocks = new ArrayList<>();
    try {
      do {
        blocks.addAll(runs.remove().get());
      } while (!runs.isEmpty() && runs.element().isDone() && runs.size() > THREADS);
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    }
    return blocks;
  }

  /** Drops what is fetched, and waits until no thread is still learning from those blocks. */
  void discard() throws InterruptedException {
    runs.clear();
    threads.shutdownNow();
    threads.awaitTermination(1, TimeUnit.HOURS);
    threads = newThreads();
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private List<Fetched> fetch(long first, int count, Head head) {
    return retry.executeSupplier(() -> source.fetch(first, count)).stream()
        .map(block -> new Fetched(block, Math.min(block.height(), head.finalHeight())))
        .toList();
  }

  private static ExecutorService newThreads() {
    return Executors.newFixedThreadPool(
        THREADS, new ThreadFactoryBuilder().setNameFormat("fetch-%d").setDaemon(true).build());
  }
}
