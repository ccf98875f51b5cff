package io.chaintally.api;

import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The process that a server runs in.
 *
 * @param maxLag how long a known block may stay unindexed before its network is not ready
 * @param waiting why the process has not started its networks yet, or null
 * @param reports on the networks that the process runs stages of, by name
 */
public record Host(
    Metrics metrics,
    Duration maxLag,
    Supplier<@Nullable String> waiting,
    Map<String, Supplier<Report>> reports) {
  public static final Duration DEFAULT_MAX_LAG = Duration.ofSeconds(30);

  /** One that only answers. */
  public static Host idle() {
    return new Host(new Metrics(), DEFAULT_MAX_LAG, () -> null, Map.of());
  }
}
