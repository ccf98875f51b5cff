package io.chaintally.ingest.rpc;

import static java.util.Objects.requireNonNull;

import io.chaintally.ingest.NodeException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets equal requests share one that is queued or in flight. They share its raw answer, which each
 * reads for itself, so no caller holds an object that another can change.
 */
final class Merger<R> {
  /** The request that is really made. */
  final class Flight {
    private final Object key;
    private final Ticket ticket;
    private final CompletableFuture<Optional<R>> raw = new CompletableFuture<>();
    private int followers;

    private Flight(Object key, Route route) {
      this.key = key;
      ticket = new Ticket(route);
    }

    Ticket ticket() {
      return ticket;
    }

    /** Lets nobody else join, and returns whether anyone has. */
    boolean seal() {
      synchronized (flights) {
        flights.remove(key, this);
        return followers > 0;
      }
    }

    void share(R answer) {
      seal();
      raw.complete(Optional.of(answer));
    }
  }

  private final Map<Object, Flight> flights = new HashMap<>();

  /**
   * @param lead makes the request, and shares its raw answer
   * @param follow reads another's; if it throws {@link NodeException}, the request is made anew
   */
  <T> T run(Object key, Route route, Function<Flight, T> lead, Function<R, T> follow) {
    if (route.only() != null) {
      return lead.apply(new Flight(key, route));
    }
    while (true) {
      Flight own = new Flight(key, route);
      Flight other = join(own);
      if (other == null) {
        return lead(own, lead);
      }
      Optional<R> raw = resultOf(other);
      if (raw.isPresent()) {
        try {
          return follow.apply(raw.get());
        } catch (NodeException e) {
          return lead.apply(own);
        }
      }
    }
  }

  int followers() {
    synchronized (flights) {
      return flights.values().stream().mapToInt(flight -> flight.followers).sum();
    }
  }

  private @Nullable Flight join(Flight own) {
    synchronized (flights) {
      Flight other = flights.putIfAbsent(own.key, own);
      if (other != null) {
        other.followers++;
        other.ticket.raiseTo(own.ticket.priority());
      }
      return other;
    }
  }

  private <T> T lead(Flight flight, Function<Flight, T> lead) {
    try {
      return lead.apply(flight);
    } catch (NodeException e) {
      flight.seal();
      // An interrupt is this caller's own affair: the others start again.
      if (!Thread.currentThread().isInterrupted()) {
        flight.raw.completeExceptionally(e);
      }
      throw e;
    } finally {
      flight.seal();
      flight.raw.complete(Optional.empty());
    }
  }

  private Optional<R> resultOf(Flight flight) {
    try {
      return flight.raw.get();
    } catch (ExecutionException e) {
      throw (NodeException) requireNonNull(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new NodeException("interrupted", e);
    }
  }
}
