package io.chaintally.wallet.ledger;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.schemas.Failure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs fetches a few at a time, and turns each that fails into a gap. */
final class Errands {
  private static final int AT_ONCE = 4;

  /** By then the source is down, and each further try would only wait. */
  private static final int FAILURES_IN_A_ROW = 8;

  private static final int REPORT_SECONDS = 5;

  private final boolean online;
  private final int threads;
  private final Findings findings;
  private final Consumer<String> progress;
  private final AtomicInteger failures = new AtomicInteger();

  Errands(boolean online, Priority priority, Findings findings, Consumer<String> progress) {
    this.online = online;
    threads = priority == Priority.USER ? AT_ONCE : 1;
    this.findings = findings;
    this.progress = progress;
  }

  /**
   * Returns what was fetched.
   *
   * @param what names one result, as in "the history of"
   */
  <T> Map<String, T> run(String what, Collection<String> subjects, Function<String, T> fetch) {
    Map<String, T> results = new ConcurrentHashMap<>();
    if (subjects.isEmpty()) {
      return results;
    }
    ExecutorService pool =
        Executors.newFixedThreadPool(threads, new ThreadFactoryBuilder().setDaemon(true).build());
    List<Future<?>> errands = new ArrayList<>();
    try {
      for (String subject : subjects) {
        errands.add(
            pool.submit(
                () -> tryOne(what, subject, fetch).ifPresent(got -> results.put(subject, got))));
      }
      pool.shutdown();
      while (!pool.awaitTermination(REPORT_SECONDS, TimeUnit.SECONDS)) {
        progress.accept("Fetched %d of %d.".formatted(results.size(), subjects.size()));
      }
      for (Future<?> errand : errands) {
        errand.get();
      }
      return results;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure("Stopped. What was fetched stays in the cache.");
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    } finally {
      pool.shutdownNow();
    }
  }

  private <T> Optional<T> tryOne(String what, String subject, Function<String, T> fetch) {
    String why = online ? "it was not asked for, after so many failures" : "it is not in the cache";
    if (online && failures.get() < FAILURES_IN_A_ROW) {
      try {
        T result = fetch.apply(subject);
        failures.set(0);
        return Optional.of(result);
      } catch (Failure | NodeException e) {
        failures.incrementAndGet();
        why = String.valueOf(e.getMessage());
      }
    }
    findings.gap("Could not get %s %s: %s".formatted(what, subject, why));
    return Optional.empty();
  }
}
