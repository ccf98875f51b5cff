package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.AtomicDouble;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A process's metrics. Those of networks are collected at each scrape, and cost nothing between.
 */
public final class Metrics {
  /** How long a scrape waits for all its readings together. After that it takes earlier ones. */
  private static final Duration PATIENCE = Duration.ofMillis(250);

  private record Series(String name, Tags tags) {}

  private record Held(Meter meter, AtomicDouble value) {}

  /** Takes one scrape's values. A series that gets none disappears. */
  public final class Values {
    private final Tags tags;

    private Values(Tags tags) {
      this.tags = tags;
    }

    public Values with(String label, String value) {
      return new Values(tags.and(label, value));
    }

    Duration timeLeft() {
      return PATIENCE.minus(scraping.elapsed());
    }

    /** Waits for a reading only while this scrape has time left. */
    public <T> Sampled.Outcome<T> read(Sampled<T> sampled) {
      return sampled.outcome(timeLeft());
    }

    public void gauge(String name, @Nullable Number value, String help) {
      set(
          name,
          value,
          held ->
              Gauge.builder(name, held, AtomicDouble::get)
                  .tags(tags)
                  .description(help)
                  .register(registry));
    }

    public void flag(String name, boolean value, String help) {
      gauge(name, value ? 1 : 0, help);
    }

    public void counter(String name, long value, String help) {
      set(
          name,
          value,
          held ->
              FunctionCounter.builder(name, held, AtomicDouble::get)
                  .tags(tags)
                  .description(help)
                  .register(registry));
    }

    private void set(String name, @Nullable Number value, Function<AtomicDouble, Meter> register) {
      if (value != null) {
        Series key = new Series(name, tags);
        unset.remove(key);
        series
            .computeIfAbsent(
                key,
                absent -> {
                  AtomicDouble held = new AtomicDouble();
                  return new Held(register.apply(held), held);
                })
            .value()
            .set(value.doubleValue());
      }
    }
  }

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final List<Consumer<Values>> collectors = new CopyOnWriteArrayList<>();
  private final Map<Series, Held> series = new HashMap<>();
  private final Set<Series> unset = new HashSet<>();
  private final Stopwatch scraping = Stopwatch.createUnstarted();

  public Metrics() {
    registry
        .config()
        .meterFilter(
            new MeterFilter() {
              @Override
              public Meter.Id map(Meter.Id id) {
                return id.withName("chaintally." + id.getName());
              }
            });
  }

  /** For meters that keep their own values. */
  public MeterRegistry registry() {
    return registry;
  }

  public void collect(Consumer<Values> collector) {
    collectors.add(collector);
  }

  /** In Prometheus's text format. */
  synchronized String scrape() {
    scraping.reset().start();
    unset.addAll(series.keySet());
    collectors.forEach(collector -> collector.accept(new Values(Tags.empty())));
    unset.forEach(key -> registry.remove(requireNonNull(series.remove(key)).meter()));
    unset.clear();
    return registry.scrape();
  }
}
