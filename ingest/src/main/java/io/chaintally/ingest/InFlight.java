package io.chaintally.ingest;

import io.chaintally.avro.Indexed;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Frames that are published and not yet in ClickHouse. Bounds them, so a stalled stage holds. */
final class InFlight implements AutoCloseable {
  private static final long MAX_BYTES = 256 << 20;
  private static final long MAX_FRAMES = 50_000;

  private record Sent(long lastSequence, long bytes) {}

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final AvroSerde<Indexed> serde;
  private final Deque<Sent> sent = new ArrayDeque<>();
  private Indexed indexed = new Indexed(0, 0L, -1L);
  private long bytes;

  InFlight(Topics topics, long publishedSequence) {
    serde = topics.serde(Topic.INDEXED);
    consumer = topics.consumer();
    List<TopicPartition> partitions = topics.partitions(Topic.INDEXED);
    consumer.assign(partitions);
    consumer
        .endOffsets(partitions)
        .forEach((partition, end) -> consumer.seek(partition, Math.max(0, end - 1)));
    if (publishedSequence > 0) {
      // The size of what an earlier run left is not known, so wait for all of it.
      add(publishedSequence, MAX_BYTES);
    }
  }

  void add(long lastSequence, long size) {
    sent.add(new Sent(lastSequence, size));
    bytes += size;
  }

  /** Waits a moment for room, and says whether there is some. */
  boolean awaitRoom() {
    refresh();
    if (isFull()) {
      poll(Duration.ofSeconds(1));
    }
    return !isFull();
  }

  void refresh() {
    poll(Duration.ZERO);
  }

  boolean isEmpty() {
    return sent.isEmpty();
  }

  long indexedSequence() {
    return indexed.getSequence();
  }

  long indexedHeight() {
    return indexed.getHeight();
  }

  @Override
  public void close() {
    Topics.closeNow(consumer);
  }

  private boolean isFull() {
    return !sent.isEmpty()
        && (bytes >= MAX_BYTES
            || sent.getLast().lastSequence() - indexed.getSequence() >= MAX_FRAMES);
  }

  private void poll(Duration timeout) {
    for (ConsumerRecord<byte[], byte[]> record : consumer.poll(timeout)) {
      Indexed reported = serde.decode(record.value());
      // A sink that was taken over can report late.
      if (reported.getSequence() > indexed.getSequence()) {
        indexed = reported;
      }
    }
    while (!sent.isEmpty() && sent.element().lastSequence() <= indexed.getSequence()) {
      bytes -= sent.remove().bytes();
    }
  }
}
