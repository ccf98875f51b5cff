package io.chaintally.api.live;

import static java.util.stream.Collectors.groupingBy;

import io.chaintally.api.Budget;
import io.chaintally.api.Reading;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings one network's listeners up to its newest commit. Those at one position share queries. */
final class Feed {
  private static final Logger LOG = LoggerFactory.getLogger(Feed.class);
  private static final long NO_TARGET = -1;

  private record Start(long position, long target) {
    static Start of(Listener listener) {
      EventId at = listener.at();
      return new Start(at.position(), at.part() == null ? NO_TARGET : at.part().target());
    }
  }

  private final Supplier<Reading> newest;
  private final Duration timeLimit;
  private final Executor catchingUp;
  private final Set<Listener> listeners = ConcurrentHashMap.newKeySet();
  private final Inclusions inclusions = new Inclusions();
  private Start head = new Start(-1, NO_TARGET);

  /** Listeners that are behind are served by the executor, so that they hold up no others. */
  Feed(Supplier<Reading> newest, Duration timeLimit, Executor catchingUp) {
    this.newest = newest;
    this.timeLimit = timeLimit;
    this.catchingUp = catchingUp;
  }

  void add(Listener listener) {
    listeners.add(listener);
  }

  /** Forgets those that have left. */
  boolean isDeserted() {
    listeners.removeIf(listener -> listener.connection().closed().isDone());
    return listeners.isEmpty();
  }

  void close() {
    listeners.forEach(listener -> listener.connection().close());
  }

  void tick() {
    // Before the commit is read, or a newcomer could be ahead of it.
    List<Listener> present = List.copyOf(listeners);
    present.forEach(listener -> listener.connection().keepAlive());
    Reading reading;
    try (Budget ignored = Budget.open(timeLimit, null)) {
      reading = newest.get();
    } catch (RuntimeException down) {
      // Readiness tells of that, and the listeners keep their places.
      return;
    }
    Map<Start, List<Listener>> groups =
        present.stream()
            .filter(listener -> listener.prepareFor(reading.commit()))
            .collect(groupingBy(Start::of));
    groups.forEach(
        (start, group) -> {
          group.forEach(listener -> listener.setTaken(true));
          Executor lane = start.equals(head) ? Runnable::run : catchingUp;
          lane.execute(() -> advance(reading, start, group));
        });
    head = new Start(reading.commit().position(), NO_TARGET);
    inclusions.tell(present, reading, timeLimit);
  }

  private void advance(Reading reading, Start start, List<Listener> group) {
    try (Budget ignored = Budget.open(timeLimit, null)) {
      Map<Filter, List<Listener>> byFilter = group.stream().collect(groupingBy(Listener::filter));
      boolean isNew = start.target() == NO_TARGET;
      Step step =
          new StepReader(reading, start.position(), byFilter.keySet())
              .read(isNew ? reading.commit().position() : start.target(), isNew);
      if (step != null) {
        byFilter.forEach(
            (filter, alike) -> {
              Step theirs = step.only(filter);
              alike.forEach(listener -> listener.deliver(theirs));
            });
      } else {
        String reason =
            "A block or a reorganisation has more than %d balance changes."
                .formatted(StepReader.MAX_CHANGES);
        group.stream()
            .filter(listener -> !isNew || listener.filter().wantsChanges())
            .forEach(listener -> listener.reset(reason, reading.commit()));
      }
    } catch (RuntimeException e) {
      LOG.warn("The events of {} could not be read: {}", reading.network().name(), e.getMessage());
      group.forEach(Listener::failed);
    } finally {
      group.forEach(listener -> listener.setTaken(false));
    }
  }
}
