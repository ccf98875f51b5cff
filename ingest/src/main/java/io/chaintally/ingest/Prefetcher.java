package io.chaintally.ingest;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.chaintally.ingest.ChainSource.Head;
import io.chaintally.ingest.rpc.ProviderHealth;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Fetches runs of blocks in parallel and hands them out in order. A run that fails is fetched again
 * while the later ones go on and are kept.
 */
final class Prefetcher implements AutoCloseable {
  private static final int MIN_THREADS = 4;
  private static final int MAX_THREADS = 32;
  private static final int RUN_BYTES = 2 << 20;
  private static final int MAX_RUN_BLOCKS = 50;
  private static final int MAX_RUNS_TAKEN = 4;

  /** Of frames that are fetched and not yet taken, unless two runs alone are larger. */
  private static final int MAX_BYTES_AHEAD = 48 << 20;

  private static final Duration MAX_WAIT = Duration.ofSeconds(5);

  /**
   * @param finalHeight as the node gave it before the block was fetched. A later value could call a
   *     block final that was orphaned in between.
   */
  record Fetched(SourceBlock block, long finalHeight) {}

  /** Consecutive blocks that are fetched together. */
  private static final class Run {
    final long first;
    final int count;
    final CompletableFuture<List<Fetched>> blocks = new CompletableFuture<>();
    volatile @Nullable NodeException lastFailure;

    Run(long first, int count) {
      this.first = first;
      this.count = count;
    }

    long last() {
      return first + count - 1;
    }

    boolean hasSucceeded() {
      return blocks.isDone() && !blocks.isCompletedExceptionally();
    }
  }

  private final ChainSource source;
  private final List<Run> runs = new ArrayList<>();
  private final Retry retry =
      Retry.of(
          "blocks",
          RetryConfig.custom()
              .maxAttempts(3)
              .intervalFunction(IntervalFunction.ofExponentialBackoff(Duration.ofMillis(10), 3))
              .retryExceptions(NodeException.class)
              .build());
  private ThreadPoolExecutor threads = newThreads();
  private long nextToFetch;
  private long finalHeight = -1;

  Prefetcher(ChainSource source) {
    this.source = source;
  }

  /**
   * Waits for the block at {@code from}, and returns it with those after it that are ready. After a
   * few seconds it returns none if the nodes are only slow, so that the caller can look at the
   * head.
   *
   * @throws NodeException if that block keeps failing. The next call goes on with it, and with the
   *     later blocks that were fetched meanwhile.
   */
  List<Fetched> take(long from, long to, Head head, int typicalBytes) throws InterruptedException {
    // A head that falls back is another provider's, whose blocks the old one does not make final.
    boolean fellBack = nextToFetch - 1 > to || head.finalHeight() < finalHeight;
    finalHeight = head.finalHeight();
    if (!runs.isEmpty() && (fellBack || runs.get(0).first != from)) {
      discard();
      source.forgetAbove(from - 1);
    }
    if (runs.isEmpty()) {
      nextToFetch = from;
    }
    // Not the first, whose failure is for the caller to hear.
    for (int i = 1; i < runs.size(); i++) {
      Run run = runs.get(i);
      if (run.blocks.isCompletedExceptionally()) {
        runs.set(i, start(run.first, run.count, head));
      }
    }
    fill(to, head, typicalBytes);
    awaitFirst(head);
    List<Fetched> blocks = new ArrayList<>();
    for (int i = 0; i < MAX_RUNS_TAKEN && !runs.isEmpty() && runs.get(0).hasSucceeded(); i++) {
      Run run = runs.remove(0);
      blocks.addAll(run.blocks.join());
      if (blocks.get(blocks.size() - 1).block().height() < run.last()) {
        // It stopped early. The later runs are as much too long, and the next call drops them.
        break;
      }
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

  private void fill(long to, Head head, int typicalBytes) {
    int wanted = threadsFor(source);
    if (wanted != threads.getCorePoolSize()) {
      // In this order, since the core size may never exceed the maximum.
      threads.setMaximumPoolSize(MAX_THREADS);
      threads.setCorePoolSize(wanted);
      threads.setMaximumPoolSize(wanted);
    }
    int runLength = runLength(typicalBytes);
    int ahead = Ints.constrainToRange(MAX_BYTES_AHEAD / typicalBytes / runLength, 2, 2 * wanted);
    int rangeLength = source.rangeLength();
    while (runs.size() < ahead && nextToFetch <= to) {
      long finalLeft = head.finalHeight() - nextToFetch + 1;
      long length = rangeLength > 0 && finalLeft > 0 ? Math.min(rangeLength, finalLeft) : runLength;
      int count = (int) Math.min(length, to - nextToFetch + 1);
      runs.add(start(nextToFetch, count, head));
      nextToFetch += count;
    }
  }

  /** As many as the providers take requests at once. */
  static int threadsFor(ChainSource source) {
    int concurrency =
        source.providers().stream()
            .filter(ProviderHealth::isServing)
            .mapToInt(ProviderHealth::concurrency)
            .sum();
    return Ints.constrainToRange(concurrency, MIN_THREADS, MAX_THREADS);
  }

  static int runLength(int typicalBytes) {
    return Ints.constrainToRange(RUN_BYTES / typicalBytes, 1, MAX_RUN_BLOCKS);
  }

  private void awaitFirst(Head head) throws InterruptedException {
    Stopwatch waited = Stopwatch.createStarted();
    NodeException failure = null;
    while (true) {
      Run run = runs.get(0);
      try {
        run.blocks.get(MAX_WAIT.minus(waited.elapsed()).toMillis(), TimeUnit.MILLISECONDS);
        return;
      } catch (TimeoutException e) {
        failure = run.lastFailure != null ? run.lastFailure : failure;
        if (failure != null) {
          throw failure;
        }
        return;
      } catch (ExecutionException e) {
        if (!(e.getCause() instanceof NodeException cause)) {
          Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
          throw new IllegalStateException(e);
        }
        failure = cause;
        restartInHalves(run, head);
        if (run.count == 1) {
          throw failure;
        }
      }
    }
  }

  /** In halves, so that one bad block does not hold back those before it. */
  private void restartInHalves(Run first, Head head) {
    int half = (first.count + 1) / 2;
    runs.set(0, start(first.first, half, head));
    if (half < first.count) {
      runs.add(1, start(first.first + half, first.count - half, head));
    }
  }

  private Run start(long first, int count, Head head) {
    Run run = new Run(first, count);
    var unused =
        run.blocks.completeAsync(() -> retry.executeSupplier(() -> fetch(run, head)), threads);
    return run;
  }

  private List<Fetched> fetch(Run run, Head head) {
    try {
      List<SourceBlock> blocks =
          run.last() <= head.finalHeight()
              ? source.fetchFinal(run.first, run.count)
              : source.fetch(run.first, run.count);
      return blocks.stream()
          .map(block -> new Fetched(block, Math.min(block.height(), head.finalHeight())))
          .toList();
    } catch (NodeException e) {
      run.lastFailure = e;
      throw e;
    }
  }

  private static ThreadPoolExecutor newThreads() {
    return new ThreadPoolExecutor(
        MIN_THREADS,
        MIN_THREADS,
        0,
        TimeUnit.SECONDS,
        new LinkedBlockingQueue<>(),
        new ThreadFactoryBuilder().setNameFormat("fetch-%d").setDaemon(true).build());
  }
}
