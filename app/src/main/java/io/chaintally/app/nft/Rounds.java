package io.chaintally.app.nft;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.chaintally.avro.NftMetadata;
import io.chaintally.avro.NftState;
import io.chaintally.ingest.evm.nft.MetadataReader;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Tries the items that are due, a round at a time, with an equal share for each collection. */
final class Rounds implements AutoCloseable {
  private static final int THREADS = 8;
  private static final int COLLECTIONS = 16;
  private static final int ITEMS = 256;

  /** No attempt starts later in a round, so that new items soon get their turn. */
  private static final Duration LENGTH = Duration.ofSeconds(10);

  /** So many failures without a success set a collection aside. */
  private static final int FAILURES = 4;

  /** How one collection fares in a round. */
  private static final class Turn {
    final Multiset<NftState> outcomes = ConcurrentHashMultiset.create();
    volatile @Nullable Instant busyUntil;

    boolean isFailing() {
      int failures = outcomes.count(NftState.retryable);
      return failures >= FAILURES && failures == outcomes.size();
    }
  }

  private final NftJob job;
  private final StoredItems stored;
  private final Outbox outbox;
  private final Agenda agenda;
  private final BooleanSupplier mayWork;
  private final MetadataReader reader;
  private final RateLimiter rate;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(
          THREADS, new ThreadFactoryBuilder().setNameFormat("nft-%d").setDaemon(true).build());

  Rounds(NftJob job, StoredItems stored, Outbox outbox, Agenda agenda, BooleanSupplier mayWork) {
    this.job = job;
    this.stored = stored;
    this.outbox = outbox;
    this.agenda = agenda;
    this.mayWork = mayWork;
    reader = job.newReader();
    // One at a time, so that no burst takes a second's worth of --rpc-rate from the blocks.
    rate =
        RateLimiter.of(
            "nft",
            RateLimiterConfig.custom()
                .limitForPeriod(1)
                .limitRefreshPeriod(
                    Duration.ofSeconds(1).dividedBy(job.settings().itemsPerSecond()))
                .timeoutDuration(LENGTH)
                .build());
  }

  /** Whether any collection was due. */
  boolean run(long position) throws ExecutionException, InterruptedException {
    List<String> contracts = agenda.due(Instant.now(), COLLECTIONS);
    Map<String, Turn> turns = new HashMap<>();
    TreeMap<Integer, Callable<Void>> attempts = new TreeMap<>();
    Stopwatch age = Stopwatch.createStarted();
    for (int i = 0; i < contracts.size(); i++) {
      List<NftMetadata> items = dueIn(contracts.get(i), ITEMS / contracts.size());
      for (int n = 0; n < items.size(); n++) {
        Turn turn = turns.computeIfAbsent(contracts.get(i), contract -> new Turn());
        NftMetadata item = items.get(n);
        item.setPosition(position);
        // The first of each collection, then the second of each.
        attempts.put(
            n * COLLECTIONS + i,
            () -> {
              attempt(item, turn, age);
              return null;
            });
      }
    }
    for (Future<Void> attempt : threads.invokeAll(attempts.values())) {
      attempt.get();
    }
    outbox.awaitStored();
    turns.forEach(this::reschedule);
    return !contracts.isEmpty();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    reader.close();
  }

  private List<NftMetadata> dueIn(String contract, int limit) {
    List<StoredItems.Due> next = stored.next(contract, limit);
    Instant now = Instant.now();
    if (next.isEmpty()) {
      agenda.remove(contract);
    } else if (next.get(0).time().isAfter(now)) {
      agenda.moveTo(contract, next.get(0).time());
    }
    return next.stream()
        .filter(due -> !due.time().isAfter(now))
        .map(StoredItems.Due::item)
        .toList();
  }

  private void attempt(NftMetadata item, Turn turn, Stopwatch age) throws InterruptedException {
    if (age.elapsed().compareTo(LENGTH) > 0
        || turn.busyUntil != null
        || turn.isFailing()
        || !mayWork.getAsBoolean()
        || !rate.acquirePermission()) {
      return;
    }
    NftMetadata after = reader.attempt(item);
    // A stop aborts requests, which is not the item's failure.
    if (!threads.isShutdown() && mayWork.getAsBoolean()) {
      outbox.send(after);
      turn.outcomes.add(after.getState());
      job.count(after.getState());
      if (after.getAttempts() == item.getAttempts()) {
        turn.busyUntil = Instant.parse(requireNonNull(after.getNextAttemptAt()));
      }
    }
  }

  private void reschedule(String contract, Turn turn) {
    Instant busyUntil = turn.busyUntil;
    if (busyUntil != null) {
      // Not for long, since its other items may be on other hosts.
      Instant soon = Instant.now().plus(job.settings().firstRetry());
      agenda.restUntil(contract, Comparators.min(busyUntil, soon));
    } else if (turn.isFailing()) {
      agenda.setAside(contract, Instant.now());
    } else if (!turn.outcomes.isEmpty()) {
      agenda.moveTo(contract, Instant.now());
    }
  }
}
