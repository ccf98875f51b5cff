package io.chaintally.ingest.rpc;

import com.google.common.primitives.Longs;
import io.chaintally.ingest.NodeException;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives waiting requests their providers: by priority, then in order, and within the limits. */
final class Dispatcher {
  private static final long TICK_MILLIS = 20;
  private static final Duration OUTAGE_PATIENCE = Duration.ofSeconds(3);
  private static final Duration MIN_SILENCE = Duration.ofSeconds(10);
  private static final Duration MAX_SILENCE = Duration.ofSeconds(60);

  private static final class Waiter {
    final Ticket ticket;
    final List<Member> members;
    final List<? extends Question<?>> questions;
    Deadline patience = Deadline.in(OUTAGE_PATIENCE);
    @Nullable Lease lease;

    Waiter(Ticket ticket, List<Member> members, List<? extends Question<?>> questions) {
      this.ticket = ticket;
      this.members = members;
      this.questions = questions;
    }

    List<Member> candidates() {
      return members.stream().filter(questions.get(0)::mayGoTo).toList();
    }
  }

  private record Place(Priority priority, long number, Waiter waiter) {}

  private final @Nullable RateLimiter rateLimiter;
  private final Runnable startDueChecks;
  private final List<Waiter> waiting = new ArrayList<>();
  private boolean closed;

  Dispatcher(@Nullable Integer callsPerSecond, Runnable startDueChecks) {
    this.startDueChecks = startDueChecks;
    rateLimiter =
        callsPerSecond == null
            ? null
            : RateLimiter.of(
                "rpc",
                RateLimiterConfig.custom()
                    .limitForPeriod(callsPerSecond)
                    .limitRefreshPeriod(Duration.ofSeconds(1))
                    .timeoutDuration(Duration.ZERO)
                    .build());
  }

  /**
   * Waits for a provider for the first question: as long as it takes while they are merely busy,
   * and a few seconds while none is in service.
   */
  synchronized Lease acquire(
      Ticket ticket, List<Member> members, List<? extends Question<?>> questions) {
    Waiter waiter = new Waiter(ticket, members, questions);
    waiting.add(waiter);
    try {
      while (waiter.lease == null) {
        if (closed || Thread.currentThread().isInterrupted()) {
          throw new NodeException(closed ? "stopping" : "interrupted");
        }
        startDueChecks.run();
        grant();
        if (waiter.lease == null) {
          requireHope(waiter);
          pause();
        }
      }
      return waiter.lease;
    } finally {
      waiting.remove(waiter);
    }
  }

  synchronized void release(Lease lease) {
    lease.member().end();
    grant();
  }

  synchronized int waiting() {
    return waiting.size();
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }

  /** Limits and rests end without an event, so waiters look again at each tick. */
  @SuppressWarnings("WaitNotInLoop")
  private synchronized void pause() {
    try {
      wait(TICK_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void grant() {
    // Priorities are read once, since a merge can raise one during the sort.
    List<Place> queue =
        waiting.stream()
            .filter(waiter -> waiter.lease == null)
            .map(waiter -> new Place(waiter.ticket.priority(), waiter.ticket.number(), waiter))
            .sorted(Comparator.comparing(Place::priority).thenComparingLong(Place::number))
            .toList();
    // Read once too: permits that arrive halfway would go to the back of the queue.
    int permits =
        rateLimiter == null
            ? Integer.MAX_VALUE
            : rateLimiter.getMetrics().getAvailablePermissions();
    for (Place place : queue) {
      Waiter waiter = place.waiter();
      List<Member> usable =
          waiter.candidates().stream().filter(waiter.ticket.route()::canUseNow).toList();
      if (usable.isEmpty()) {
        continue;
      }
      waiter.patience = Deadline.in(OUTAGE_PATIENCE);
      Member member = Choice.among(usable, waiter.questions.get(0), place.priority());
      Lease lease = member == null || permits <= 0 ? null : lease(waiter, member, permits);
      if (lease != null) {
        permits -= lease.calls();
        waiter.lease = lease;
        notifyAll();
      }
    }
  }

  private @Nullable Lease lease(Waiter waiter, Member member, int permits) {
    int calls =
        (int)
            waiter.questions.stream()
                .filter(question -> question.mayGoTo(member))
                .limit(Math.min(permits, member.limits().batch()))
                .count();
    if (calls == 0 || (rateLimiter != null && !rateLimiter.acquirePermission(calls))) {
      return null;
    }
    boolean retry = waiter.questions.get(0).isRetry();
    int inFlight = member.begin(calls, retry);
    if (inFlight == 0) {
      return null;
    }
    // Where another provider can take over, one that hangs is not waited out.
    long silence =
        retry || waiter.members.size() == 1
            ? MAX_SILENCE.toMillis()
            : Longs.constrainToRange(
                (long) (20 * member.latencyMillis()),
                MIN_SILENCE.toMillis(),
                MAX_SILENCE.toMillis());
    return new Lease(member, calls, inFlight, retry, Duration.ofMillis(silence));
  }

  private static void requireHope(Waiter waiter) {
    boolean hopeless =
        waiter.candidates().stream()
            .allMatch(
                member ->
                    member.rest().end().isAfter(waiter.patience)
                        || (member.isOnWrongChain() && !waiter.ticket.route().checking()));
    if (hopeless || waiter.patience.hasPassed()) {
      throw new NodeException(
          waiter.members.stream().map(Dispatcher::describe).collect(Collectors.joining("; ")));
    }
  }

  private static String describe(Member member) {
    ProviderHealth health = member.health();
    return member.isReady()
        ? member + " does not have it"
        : "%s is %s%s"
            .formatted(
                member,
                health.state(),
                health.lastError() == null ? "" : " (" + health.lastError() + ")");
  }
}
