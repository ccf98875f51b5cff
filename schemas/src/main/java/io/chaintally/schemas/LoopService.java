package io.chaintally.schemas;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.AbstractExecutionThreadService;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** A stage that works in one thread until it is stopped, which interrupts that thread. */
public abstract class LoopService extends AbstractExecutionThreadService {
  private final Logger log = LoggerFactory.getLogger(getClass());
  private final Stopwatch sinceLogged = Stopwatch.createUnstarted();
  private final Map<String, String> logContext =
      requireNonNullElse(MDC.getCopyOfContextMap(), Map.of());
  private volatile @Nullable String problem;
  private @Nullable Thread worker;

  /** Why the stage makes no progress for now, or null. */
  public @Nullable String problem() {
    return problem;
  }

  /** Logs the first problem, the latest now and then, and that they are over. */
  protected final void setProblem(@Nullable String now) {
    if (now == null && problem != null) {
      log.info("{} goes on.", serviceName());
    } else if (now != null && (problem == null || sinceLogged.elapsed().toSeconds() >= 30)) {
      log.warn(now);
      sinceLogged.reset().start();
    }
    problem = now;
  }

  /** Works until the thread is interrupted. */
  protected abstract void loop() throws Exception;

  @Override
  protected final void run() throws Exception {
    MDC.setContextMap(logContext);
    setWorker(Thread.currentThread());
    try {
      if (isRunning()) {
        loop();
      }
    } catch (Exception e) {
      // Each library wraps an interrupt in an exception of its own.
      if (isRunning()) {
        throw e;
      }
    } finally {
      setWorker(null);
      Thread.interrupted();
    }
  }

  @Override
  protected final synchronized void triggerShutdown() {
    if (worker != null) {
      worker.interrupt();
    }
  }

  private synchronized void setWorker(@Nullable Thread thread) {
    worker = thread;
  }
}
