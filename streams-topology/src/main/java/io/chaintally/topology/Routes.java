package io.chaintally.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.chaintally.avro.BalanceChange;
import io.chaintally.avro.Bundle;
import io.chaintally.avro.Progress;
import io.chaintally.avro.TokenTotals;
import io.chaintally.avro.Transfer;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.processor.StreamPartitioner;

/** Sends each record to the topic of its type and the partition of its shard. */
final class Routes {
  private record Route(String topic, AvroSerde<SpecificRecord> serde) {}

  private final Map<Class<?>, Route> routes = new HashMap<>();

  @SuppressWarnings("unchecked") // A route is only used for the class that it is filed under.
  Routes(Topics topics) {
    for (Topic<?> topic : Topic.ALL) {
      routes.put(
          topic.type(),
          new Route(topics.name(topic), (AvroSerde<SpecificRecord>) topics.serde(topic)));
    }
  }

  /** A token lives in one shard: the partition that Kafka's own partitioner gives its id. */
  static int shardOf(String token, int shards) {
    return shards == 1 ? 0 : Utils.toPositive(Utils.murmur2(token.getBytes(UTF_8))) % shards;
  }

  @SuppressWarnings("removal") // The interface's only abstract method is the deprecated one.
  static <V extends SpecificRecord> StreamPartitioner<String, V> partitioner() {
    return (topic, key, value, count) -> Optional.of(Set.of(partition(key, value, count)));
  }

  private static int partition(String key, SpecificRecord value, int count) {
    int partition = 0;
    if (value instanceof BalanceChange change) {
      partition = shardOf(change.getToken(), count);
    } else if (value instanceof Transfer || value instanceof TokenTotals) {
      partition = shardOf(key, count);
    } else if (value instanceof Bundle bundle) {
      partition = bundle.getShard();
    } else if (value instanceof Progress progress) {
      partition = progress.getShard();
    }
    return partition;
  }

  void attach(KStream<String, SpecificRecord> stream) {
    Serde<SpecificRecord> serde =
        Serdes.serdeFrom(
            (topic, value) -> routeOf(value).serde().encode(value),
            (topic, bytes) -> {
              throw new UnsupportedOperationException("These topics are only written here");
            });
    stream.to(
        (key, value, context) -> routeOf(value).topic(),
        Produced.with(Serdes.String(), serde, partitioner()));
  }

  private Route routeOf(SpecificRecord value) {
    return requireNonNull(routes.get(value.getClass()));
  }
}
