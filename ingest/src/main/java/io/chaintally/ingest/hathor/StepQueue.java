package io.chaintally.ingest.hathor;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import io.chaintally.chains.hathor.StepId;
import io.chaintally.ingest.NodeException;
import io.chaintally.schemas.Failure;
import java.time.Duration;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the node's queue from after one step, and holds a bounded number of the next steps. */
final class StepQueue implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StepQueue.class);
  private static final int WINDOW = 1_000;
  private static final int MAX_WEIGHT = 40_000;
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration REPORT_INTERVAL = Duration.ofSeconds(30);

  /**
   * The newest step that was read.
   *
   * @param id null before the first
   * @param isBehind whether the node has later events
   */
  record Top(long height, @Nullable StepId id, boolean isBehind) {}

  /** What one connection has read. It starts at the event that ended the newest step. */
  private final class Session {
    final StepBuilder builder = new StepBuilder();
    final @Nullable StepId start = newest;
    long lastEvent = -1;
    @Nullable RuntimeException error;
    @Nullable EventSocket socket;
  }

  private final NodeClient node;
  private final @Nullable StreamIdentity stored;
  private final NavigableMap<Long, Step> steps = new TreeMap<>();
  private final Stopwatch sinceReport = Stopwatch.createStarted();
  private @Nullable Session session;
  private @Nullable StepId newest;
  private long height;
  private long released;
  private long latestEvent;
  private long weight;
  private boolean closed;

  /**
   * Connects when it is first asked.
   *
   * @param stored null to take any stream that has that step
   * @param after the step at that height, or null with -1
   */
  StepQueue(NodeClient node, @Nullable StreamIdentity stored, long height, @Nullable StepId after) {
    this.node = node;
    this.stored = stored;
    this.height = height;
    released = height;
    newest = after;
  }

  /**
   * Waits while the node has more and no step is held. An error comes after the steps before it.
   */
  Top top() {
    if (isDisconnected()) {
      connect(node.greet());
    }
    return awaitTop();
  }

  /** Makes {@link #top} wait for all that the node has now. */
  void refresh() {
    long latest = node.greet().latestEvent();
    synchronized (this) {
      latestEvent = Math.max(latestEvent, latest);
    }
  }

  /** Null unless it is held, or is the last that was released. */
  synchronized @Nullable Step at(long wanted) {
    return steps.get(wanted);
  }

  /** Makes room for later steps. */
  synchronized void release(long upTo) {
    for (; released < Math.min(upTo, height); released++) {
      weight -= requireNonNull(steps.get(released + 1)).weight();
    }
    steps.headMap(released).clear();
    askForMore();
  }

  @Override
  public synchronized void close() {
    closed = true;
    disconnect();
    notifyAll();
  }

  private synchronized boolean isDisconnected() {
    return session == null && !closed;
  }

  private synchronized void connect(NodeClient.Greeting greeting) {
    if (stored != null) {
      stored.requireOf(greeting.identity());
    }
    if (newest != null && greeting.latestEvent() < newest.event()) {
      throw diverged("ends at event " + greeting.latestEvent());
    }
    latestEvent = greeting.latestEvent();
    if (!closed) {
      Session opened = new Session();
      session = opened;
      opened.socket =
          new EventSocket(
              node,
              newest == null ? 0 : newest.event(),
              WINDOW,
              message -> add(opened, greeting.identity(), message),
              error -> end(opened, error));
    }
  }

  private synchronized Top awaitTop() {
    Stopwatch silence = Stopwatch.createStarted();
    long heard = -1;
    for (Session open = session; open != null; open = session) {
      boolean isBehind = open.lastEvent < latestEvent;
      RuntimeException error = open.error;
      if (height > released || (!isBehind && error == null)) {
        report(open);
        return new Top(height, newest, isBehind);
      }
      if (open.lastEvent > heard) {
        heard = open.lastEvent;
        silence.reset().start();
      } else if (error == null && silence.elapsed().compareTo(PATIENCE) > 0) {
        error = node.failed("has stopped sending its events");
      }
      if (error != null) {
        disconnect();
        throw error;
      }
      try {
        wait(1_000);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new NodeException("interrupted", e);
      }
    }
    throw new NodeException("stopping");
  }

  private void add(Session from, StreamIdentity identity, Message message) {
    identity.requireOf(message.identity());
    Step step = from.builder.add(message);
    StepId start = from.start;
    boolean isRepeated = start != null && message.id() == start.event();
    if (isRepeated && (step == null || !step.id().equals(start))) {
      throw diverged("has another event " + message.id());
    }
    accept(from, message, step, isRepeated);
  }

  private synchronized void accept(
      Session from, Message message, @Nullable Step step, boolean isRepeated) {
    if (from.equals(session)) {
      latestEvent = Math.max(latestEvent, message.latestId());
      from.lastEvent = message.id();
      if (step != null && isRepeated) {
        steps.putIfAbsent(height, step);
      } else if (step != null) {
        steps.put(++height, step);
        newest = step.id();
        weight += step.weight();
      }
      askForMore();
      notifyAll();
    }
  }

  private synchronized void end(Session from, RuntimeException error) {
    from.error = error;
    notifyAll();
  }

  private void askForMore() {
    if (weight < MAX_WEIGHT && session != null && session.socket != null) {
      session.socket.askForMore();
    }
  }

  private void disconnect() {
    if (session != null && session.socket != null) {
      session.socket.close();
    }
    session = null;
  }

  /** How many steps the rest of the queue holds is not known, so heights cannot tell this. */
  private void report(Session open) {
    if (latestEvent - open.lastEvent > 100 * WINDOW
        && sinceReport.elapsed().compareTo(REPORT_INTERVAL) > 0) {
      LOG.info("Reading event {} of the {} in the node's queue.", open.lastEvent, latestEvent);
      sinceReport.reset().start();
    }
  }

  private static Failure diverged(String how) {
    return new Failure(
        "The node's queue %s, so it is not the one that was indexed, as after a restore from a snapshot"
            .formatted(how),
        "Run `chaintally db rewind` to a step from before the snapshot, or `chaintally db reset`");
  }
}
