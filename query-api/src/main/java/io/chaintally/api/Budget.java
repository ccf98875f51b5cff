package io.chaintally.api;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What is left to the request that a thread works on. Every query and every wait draws on it, so no
 * route has to pass it along.
 */
public final class Budget implements AutoCloseable {
  private static final Duration OUTSIDE_REQUESTS = Duration.ofSeconds(30);
  private static final ThreadLocal<@Nullable Budget> CURRENT = new ThreadLocal<>();
  private static final ExecutorService WAITERS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("api-wait-%d").build());

  /**
   * What a request shares with others, once the cache cannot answer it.
   *
   * @param requests it holds one to its end, and is refused if none is free
   * @param queries each of its queries waits for one of each
   */
  public record Caps(Semaphore requests, List<Semaphore> queries) {}

  private final Duration limit;
  private long deadline;
  private final @Nullable Caps caps;
  private boolean admitted;

  private Budget(Duration limit, @Nullable Caps caps) {
    this.limit = limit;
    this.caps = caps;
    restart();
  }

  /** Starts its time again, as after an upload, whose pace is the client's. */
  public void restart() {
    deadline = System.nanoTime() + limit.toNanos();
  }

  /** Holds for this thread until it is closed. */
  public static Budget open(Duration limit, @Nullable Caps caps) {
    Budget budget = new Budget(limit, caps);
    CURRENT.set(budget);
    return budget;
  }

  public static Budget current() {
    Budget budget = CURRENT.get();
    return budget == null ? new Budget(OUTSIDE_REQUESTS, null) : budget;
  }

  /** Waits for a result while there is time, and throws what its maker threw. */
  static <T> T await(Future<T> result) {
    Budget budget = current();
    try {
      return requireNonNull(
          Uninterruptibles.getUninterruptibly(result, budget.nanosLeft(), NANOSECONDS));
    } catch (TimeoutException e) {
      throw budget.overrun();
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    }
  }

  /** Runs work that knows no deadline, such as asking a node, and interrupts it at this one. */
  public static <T> T waitFor(Supplier<T> work) {
    current().admit();
    FutureTask<T> task = new FutureTask<>(work::get);
    WAITERS.execute(task);
    try {
      return await(task);
    } finally {
      task.cancel(true);
    }
  }

  long nanosLeft() {
    return deadline - System.nanoTime();
  }

  public void requireTime() {
    if (nanosLeft() <= 0) {
      throw overrun();
    }
  }

  Problem overrun() {
    return Problem.unavailable(
        "The request took longer than the limit of %d s, and was cancelled. Ask for less, or try again."
            .formatted(limit.toSeconds()));
  }

  /** Keeps requests that wait for the database from taking all the server's threads. */
  void admit() {
    if (caps != null && !admitted) {
      if (!caps.requests().tryAcquire()) {
        throw Problem.unavailable("The server is busy. Try again shortly.");
      }
      admitted = true;
    }
  }

  /** Runs a query when its turn has come. */
  <T> T inTurn(Supplier<T> query) {
    admit();
    return holding(caps == null ? List.of() : caps.queries(), query);
  }

  private <T> T holding(List<Semaphore> needed, Supplier<T> query) {
    requireTime();
    if (needed.isEmpty()) {
      return query.get();
    }
    if (!Uninterruptibles.tryAcquireUninterruptibly(needed.get(0), nanosLeft(), NANOSECONDS)) {
      throw overrun();
    }
    try {
      return holding(needed.subList(1, needed.size()), query);
    } finally {
      needed.get(0).release();
    }
  }

  @Override
  public void close() {
    CURRENT.remove();
    if (caps != null && admitted) {
      caps.requests().release();
    }
  }
}
