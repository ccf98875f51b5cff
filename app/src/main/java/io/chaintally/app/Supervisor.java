package io.chaintally.app;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Service;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.LoopService;
import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a service running: after an error it makes a new one, unless only a person can help. */
final class Supervisor<S extends LoopService> extends LoopService {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
  private static final Logger FULL_LOG = LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(40);

  /** A service that has run this long is over its trouble. */
  private static final Duration SETTLED = Duration.ofSeconds(3);

  private static final IntervalFunction BACKOFF =
      IntervalFunction.ofExponentialRandomBackoff(Duration.ofMillis(200), 2, Duration.ofSeconds(3));

  private final String name;
  private final Callable<S> factory;
  private final Consumer<Exception> review;
  private final AtomicLong restarts = new AtomicLong();
  private volatile @Nullable S current;
  private int failuresInARow;

  /**
   * @param review sees each error first, and may throw to end the supervisor
   */
  Supervisor(String name, Callable<S> factory, Consumer<Exception> review) {
    this.name = name;
    this.factory = factory;
    this.review = review;
  }

  /** Completes with the error that ends a service. */
  static CompletableFuture<Throwable> start(Service service) {
    CompletableFuture<Throwable> failure = new CompletableFuture<>();
    service.addListener(
        new Listener() {
          @Override
          public void failed(State from, Throwable error) {
            failure.complete(error);
          }
        },
        MoreExecutors.directExecutor());
    service.startAsync();
    return failure;
  }

  static void stop(Service service) {
    try {
      service.stopAsync().awaitTerminated(STOP_TIMEOUT);
    } catch (TimeoutException e) {
      LOG.warn("{} did not stop in time. The next start repeats its last step.", service);
    } catch (IllegalStateException failedEarlier) {
      // Its listener has reported that.
    }
  }

  /** Null between two services. */
  @Nullable S current() {
    return current;
  }

  long restarts() {
    return restarts.get();
  }

  @Override
  public @Nullable String problem() {
    S service = current;
    String own = super.problem();
    return own != null || service == null ? own : service.problem();
  }

  @Override
  protected String serviceName() {
    return name;
  }

  @Override
  protected void loop() throws InterruptedException {
    while (isRunning()) {
      try {
        runOne();
      } catch (Exception e) {
        if (!isRunning()) {
          return;
        }
        review.accept(e);
        Failure failure = Trouble.asFailure(e);
        if (failure != null) {
          throw failure;
        }
        if (failuresInARow++ == 0 && !(e instanceof Catalog.NotReady)) {
          FULL_LOG.warn("{} starts again after an error", name, e);
        }
        setProblem("%s is paused: %s. Trying again.".formatted(name, Trouble.describe(e)));
        restarts.incrementAndGet();
        Thread.sleep(BACKOFF.apply(Math.min(failuresInARow, 10)));
      }
    }
  }

  private void runOne() throws Exception {
    S service = factory.call();
    CompletableFuture<Throwable> failure = start(service);
    current = service;
    try {
      // A factory can swallow the interrupt that asks for a stop, so the state is looked at too.
      while (isRunning()) {
        try {
          throw new ExecutionException(failure.get(SETTLED.toMillis(), TimeUnit.MILLISECONDS));
        } catch (TimeoutException stillRunning) {
          failuresInARow = 0;
          setProblem(null);
        }
      }
    } finally {
      stop(service);
      current = null;
    }
  }
}
