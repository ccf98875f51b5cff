package io.chaintally.api.live;

import io.chaintally.api.Commit;
import org.jspecify.annotations.Nullable;

/** One client's place in the events. It has no queue: what it could not take is read again. */
final class Listener {
  static final int MAX_POSITIONS_BEHIND = 10_000;

  private static final int CHUNK_CHARS = 32 << 10;
  private static final int MAX_FAILURES = 3;

  private final Connection connection;
  private final Filter filter;
  private final long fingerprint;
  private EventId at;
  private int failures;

  /** Set while a thread reads its next step. That thread alone may then use the listener. */
  private volatile boolean taken;

  Listener(Connection connection, Filter filter, EventId at) {
    this.connection = connection;
    this.filter = filter;
    this.at = at;
    fingerprint = filter.fingerprint();
  }

  Connection connection() {
    return connection;
  }

  Filter filter() {
    return filter;
  }

  EventId at() {
    return at;
  }

  void setTaken(boolean value) {
    taken = value;
  }

  /** Whether it can take a step towards the commit now. If it never can, it is reset. */
  boolean prepareFor(Commit commit) {
    if (taken || !connection.isReady()) {
      return false;
    }
    String obstacle = obstacle(commit);
    if (obstacle != null) {
      reset(obstacle, commit);
    }
    return obstacle == null && at.position() < commit.position();
  }

  /** Writes for as long as the socket takes it. */
  void deliver(Step step) {
    failures = 0;
    long sent = at.part() == null ? 0 : at.part().sent();
    while (sent < step.events().size()) {
      StringBuilder chunk = new StringBuilder();
      while (sent < step.events().size() && chunk.length() < CHUNK_CHARS) {
        Event event = step.events().get((int) sent++);
        chunk.append(event.withId(step.idAfter(sent, fingerprint)));
      }
      if (!connection.offer(chunk.toString())) {
        return;
      }
      at = step.idAfter(sent, fingerprint);
    }
    at = step.idAfter(sent, fingerprint);
  }

  void failed() {
    failures++;
  }

  void reset(String reason, Commit commit) {
    EventId now = EventId.at(commit.epoch(), commit.position());
    if (connection.offer(Event.reset(reason, commit).withId(now))) {
      at = now;
      failures = 0;
    }
  }

  private @Nullable String obstacle(Commit commit) {
    EventId.Part part = at.part();
    if (at.position() != 0 && at.epoch() != commit.epoch()) {
      return "The index was rewound, restored or reset.";
    }
    if (at.position() > commit.position()
        || (part != null
            && (part.target() <= at.position() || part.target() > commit.position()))) {
      return "The id is not from this index.";
    }
    if (part != null && part.filter() != fingerprint) {
      return "The id is from a stream of other tokens or addresses.";
    }
    if (commit.position() - at.position() > MAX_POSITIONS_BEHIND) {
      return "The stream is more than about %d blocks behind.".formatted(MAX_POSITIONS_BEHIND);
    }
    return failures >= MAX_FAILURES ? "The events could not be read in time." : null;
  }
}
