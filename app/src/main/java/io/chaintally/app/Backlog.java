package io.chaintally.app;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import io.chaintally.avro.Indexed;
import io.chaintally.avro.Progress;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** How many frames wait for the topology and for the sink, by the last records of three topics. */
record Backlog(long topology, long sink) {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** A transaction's marker takes an offset too. */
  private static final int FIRST_LOOK = 4;

  static Backlog read(Topics topics) {
    KafkaConsumer<byte[], byte[]> consumer = topics.consumer();
    try {
      Tails tails = new Tails(topics, consumer);
      // Against the flow, so that no stage seems to be ahead of the one before it.
      long stored = tails.lowest(Topic.INDEXED, Indexed::getSequence, 0);
      // The sink trims this topic, and what it has stored was derived.
      long derived = tails.lowest(Topic.PROGRESS, Progress::getSequence, stored);
      long published =
          tails.lowest(Topic.INGEST_STATE, state -> state.getLast().getSequence(), derived);
      return new Backlog(published - derived, derived - stored);
    } finally {
      Topics.closeNow(consumer);
    }
  }

  private record Tails(Topics topics, KafkaConsumer<byte[], byte[]> consumer) {
    /** The sequence that every partition has reached, and at least the floor. */
    <T extends SpecificRecord> long lowest(Topic<T> topic, ToLongFunction<T> sequence, long floor) {
      AvroSerde<T> serde = topics.serde(topic);
      return consumer.partitionsFor(topics.name(topic), PATIENCE).stream()
          .map(each -> last(new TopicPartition(each.topic(), each.partition())))
          .mapToLong(last -> last.map(serde::decode).map(sequence::applyAsLong).orElse(floor))
          .map(reached -> Math.max(reached, floor))
          .min()
          .orElseThrow();
    }

    private Optional<byte[]> last(TopicPartition partition) {
      List<TopicPartition> one = List.of(partition);
      consumer.assign(one);
      long start = requireNonNull(consumer.beginningOffsets(one, PATIENCE).get(partition));
      long end = requireNonNull(consumer.endOffsets(one, PATIENCE).get(partition));
      Stopwatch waited = Stopwatch.createStarted();
      byte[] last = null;
      // Further back each time, since an aborted transaction leaves offsets with nothing to read.
      for (long span = FIRST_LOOK, from = end; last == null && from > start; span *= 16) {
        from = Math.max(start, end - span);
        consumer.seek(partition, from);
        while (consumer.position(partition, PATIENCE) < end) {
          checkState(waited.elapsed().compareTo(PATIENCE) < 0, "Kafka does not answer");
          for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
            last = record.value();
          }
        }
      }
      return Optional.ofNullable(last);
    }
  }
}
