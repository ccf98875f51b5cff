package io.chaintally.app.algorand;

import com.google.common.base.Stopwatch;
import io.chaintally.avro.Frame;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.time.Duration;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Reads the frames that Kafka has committed. */
final class CommittedFrames implements AutoCloseable {
  private static final Duration MARKER_DELAY = Duration.ofSeconds(3);

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final AvroSerde<Frame> serde;
  private long height = -1;

  CommittedFrames(Topics topics) {
    serde = topics.serde(Topic.RAW_BLOCKS);
    consumer = topics.consumer();
    consumer.assign(topics.partitions(Topic.RAW_BLOCKS));
    consumer.seekToBeginning(consumer.assignment());
  }

  /** A commit reaches readers a moment after it is acknowledged, so this waits a little. */
  synchronized boolean has(long round) {
    Stopwatch waited = Stopwatch.createStarted();
    while (height < round && waited.elapsed().compareTo(MARKER_DELAY) < 0) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(10))) {
        height = serde.decode(record.value()).getHeader().getHeight();
      }
    }
    return height >= round;
  }

  @Override
  public synchronized void close() {
    Topics.closeNow(consumer);
  }
}
