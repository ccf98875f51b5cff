package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value that is read when it is asked for, by one thread at a time and in the background. A
 * source that hangs holds up no caller for longer than that caller wants.
 */
public final class Sampled<T> {
  /** A reading that takes longer counts as failed until it ends. */
  static final Duration OVERDUE = Duration.ofSeconds(5);

  private static final ExecutorService READERS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("sample-%d").setDaemon(true).build());

  /**
   * How the newest reading went.
   *
   * @param value from an earlier reading if there is an error, and null if none has succeeded
   */
  public record Outcome<T>(@Nullable T value, @Nullable Throwable error) {
    /** Null after an error. */
    public @Nullable T current() {
      return error == null ? value : null;
    }
  }

  private final Supplier<T> source;
  private final Duration maxAge;
  private final Stopwatch age = Stopwatch.createUnstarted();
  private CompletableFuture<Outcome<T>> reading =
      CompletableFuture.completedFuture(new Outcome<>(null, null));
  private volatile Outcome<T> last = new Outcome<>(null, null);

  public Sampled(Supplier<T> source, Duration maxAge) {
    this.source = source;
    this.maxAge = maxAge;
  }

  /** Waits for as long as the request may, and throws what the source threw. */
  T await() {
    Outcome<T> outcome = Budget.await(fresh());
    if (outcome.error() != null) {
      throw (RuntimeException) outcome.error();
    }
    return requireNonNull(outcome.value());
  }

  /** Waits until the reading is overdue. */
  Outcome<T> outcome() {
    return outcome(OVERDUE);
  }

  /** Gives the reading before if this one takes longer than the patience. */
  public Outcome<T> outcome(Duration patience) {
    CompletableFuture<Outcome<T>> pending = fresh();
    long untilOverdue = OVERDUE.minus(age()).toNanos();
    try {
      long wait = Math.min(patience.toNanos(), untilOverdue);
      return requireNonNull(
          Uninterruptibles.getUninterruptibly(pending, wait, TimeUnit.NANOSECONDS));
    } catch (TimeoutException | ExecutionException e) {
      return patience.toNanos() < untilOverdue ? last : new Outcome<>(last.value(), e);
    }
  }

  private synchronized Duration age() {
    return age.elapsed();
  }

  private synchronized CompletableFuture<Outcome<T>> fresh() {
    if (!age.isRunning() || (reading.isDone() && age().compareTo(maxAge) >= 0)) {
      age.reset().start();
      reading = CompletableFuture.supplyAsync(this::read, READERS);
    }
    return reading;
  }

  private Outcome<T> read() {
    try {
      last = new Outcome<>(source.get(), null);
    } catch (RuntimeException e) {
      last = new Outcome<>(last.value(), e);
    }
    // From its end, or a slow source would be read without a pause.
    synchronized (this) {
      age.reset().start();
    }
    return last;
  }
}
