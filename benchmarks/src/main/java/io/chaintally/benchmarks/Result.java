package io.chaintally.benchmarks;

import java.time.Duration;
import java.util.Optional;

/** What one contestant achieved. */
record Result(
    Timeline timeline,
    ResourceMeter meter,
    Duration nodeCpu,
    Disk disk,
    Optional<Balances.Comparison> balances) {
  /** In megabytes: the data that queries read, the store's folder, and everything written. */
  record Disk(long data, long store, long all) {}
}
