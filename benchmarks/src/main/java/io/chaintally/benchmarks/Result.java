package io.chaintally.benchmarks;

import java.time.Duration;
import java.util.Optional;

/** What one contestant achieved. */
record Result(
    String name,
    Timeline timeline,
    Duration cpu,
    long peakMegabytes,
    Duration nodeCpu,
    Contestant.Disk disk,
    Optional<Balances.Comparison> balances) {}
