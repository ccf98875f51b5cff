package io.chaintally.benchmarks;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where CPU time goes. A Java thread is known by the first 15 characters of its name. */
enum Stage {
  INGEST("Ingest", "Ingest|fetch-|provider-|Okio|OkHttp"),
  TOPOLOGY("Topology", "Topology|.*StreamThread|chaintally[.-]|rocksdb"),
  SINK("Sink", "Sink|sink|insert|chc-|clickhouse"),
  KAFKA_CLIENTS("Kafka clients", "kafka-(producer|admin|coordina)|consumer_"),
  BROKER(
      "Broker",
      "kafka|data-plane|control|broker|metadata|Expiration|group-coordin|share-|Throttled|TxnMarker|transaction|executor-|raft-|quorum|AddPartitions|metrics-meter"),
  API("API", "Jetty|qtp|sample-|api"),
  JIT("JIT", "C[12] Compiler|Sweeper"),
  GC("GC", "GC Thread|G1 |ParGC|VM Thread"),
  CLICKHOUSE("ClickHouse", "(?!)"),

  /**
   * Also the start, which runs in the thread "java", and what a thread used between its last sample
   * and its end.
   */
  OTHER("Other", "");

  private final String title;
  private final Pattern threads;

  Stage(String title, String threads) {
    this.title = title;
    this.threads = Pattern.compile(threads);
  }

  String title() {
    return title;
  }

  static Stage ofThread(String name) {
    return Stream.of(values())
        .filter(stage -> stage.threads.matcher(name).lookingAt())
        .findFirst()
        .orElseThrow();
  }
}
