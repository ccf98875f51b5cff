package io.chaintally.ingest.rpc;

import java.util.concurrent.atomic.AtomicLong;

/** A request's place in the queue, which it keeps when it is tried again. */
final class Ticket {
  private static final AtomicLong ISSUED = new AtomicLong();

  private final long number = ISSUED.incrementAndGet();
  private final Route route;
  private Priority priority;

  Ticket(Route route) {
    this.route = route;
    priority = route.priority();
  }

  Route route() {
    return route;
  }

  long number() {
    return number;
  }

  synchronized Priority priority() {
    return priority;
  }

  synchronized void raiseTo(Priority other) {
    if (other.compareTo(priority) < 0) {
      priority = other;
    }
  }
}
