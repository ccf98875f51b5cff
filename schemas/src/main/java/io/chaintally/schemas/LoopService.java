package io.chaintally.schemas;

import com.google.common.util.concurrent.AbstractExecutionThreadService;
import org.jspecify.annotations.Nullable;

/** A stage that works in one thread until it is stopped, which interrupts that thread. */
public abstract class LoopService extends AbstractExecutionThreadService {
  private @Nullable Thread worker;

  /** Works until the thread is interrupted. */
  protected abstract void loop() throws Exception;

  @Override
  protected final void run() throws Exception {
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
