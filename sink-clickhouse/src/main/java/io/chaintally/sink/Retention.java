package io.chaintally.sink;

import java.time.Duration;

/**
 * How much history is kept behind the sink.
 *
 * @param topicGrace how long stored records stay in the topics, for outside consumers
 * @param topicBytes how many of them stay at most, which shortens that time during a backfill
 * @param versionGrace how long a replaced version stays readable, for queries under way
 */
public record Retention(Duration topicGrace, long topicBytes, Duration versionGrace) {
  public static final Retention DEFAULT =
      new Retention(Duration.ofHours(24), 8L << 30, Duration.ofMinutes(2));

  public Retention withTopics(Duration grace, long bytes) {
    return new Retention(grace, bytes, versionGrace);
  }
}
