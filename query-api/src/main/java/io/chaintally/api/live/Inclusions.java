package io.chaintally.api.live;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import io.chaintally.api.Availability;
import io.chaintally.api.Budget;
import io.chaintally.api.Reading;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a network's listeners of blocks that reach Celestia. That happens outside the positions, so
 * these events have no id. Each stream starts with the newest, which speaks for all before it.
 */
final class Inclusions {
  private static final Logger LOG = LoggerFactory.getLogger(Inclusions.class);
  private static final Duration INTERVAL = Duration.ofMillis(500);
  private static final int MAX_EVENTS = 1000;

  private final Map<Listener, Long> told = new WeakHashMap<>();
  private final Stopwatch sinceLook = Stopwatch.createStarted();
  private long epoch;

  void tell(List<Listener> listeners, Reading reading, Duration timeLimit) {
    if (!reading.network().hasAvailability()
        || reading.commit().indexedHeight() == null
        || sinceLook.elapsed().compareTo(INTERVAL) < 0) {
      return;
    }
    sinceLook.reset().start();
    if (epoch != reading.commit().epoch()) {
      epoch = reading.commit().epoch();
      told.clear();
    }
    try (Budget ignored = Budget.open(timeLimit, null)) {
      long newest = Availability.newestHeight(reading);
      listeners.stream()
          .filter(listener -> listener.connection().isReady())
          .collect(
              groupingBy(
                  listener -> told.computeIfAbsent(listener, fresh -> Math.max(0, newest - 1))))
          .forEach(
              (last, group) -> {
                if (last < newest) {
                  send(group, Availability.between(reading, last + 1, newest, MAX_EVENTS), newest);
                }
              });
    } catch (RuntimeException e) {
      LOG.warn(
          "The data availability of {} could not be read: {}",
          reading.network().name(),
          e.getMessage());
    }
  }

  private void send(List<Listener> group, List<Availability.Included> newestFirst, long newest) {
    String text =
        Lists.reverse(newestFirst).stream()
            .map(each -> Event.included(each).text())
            .collect(joining());
    for (Listener listener : group) {
      if (listener.connection().offer(text)) {
        told.put(listener, newest);
      }
    }
  }
}
