package io.chaintally.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.avro.BlockLink;
import io.chaintally.avro.Frame;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.IngestState;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.LostRecords;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Writes frames and the state to resume from in one Kafka transaction, and reads that state. */
final class IngestJournal implements AutoCloseable {
  private static final String STATE_KEY = "state";
  private static final Duration MARKER_PATIENCE = Duration.ofSeconds(20);
  private static final int RECORD_OVERHEAD = 1024;

  private final Topics topics;
  private final String writer;
  private final KafkaProducer<String, byte[]> producer;
  private final AvroSerde<Frame> frameSerde;
  private final AvroSerde<IngestState> stateSerde;
  private final AvroSerde<BlockLink> linkSerde;
  private final Map<Long, String> links = new HashMap<>();
  private @Nullable IngestState state;

  /** Fences every earlier writer. */
  static IngestJournal open(Topics topics, String writer) {
    IngestJournal journal = new IngestJournal(topics, writer);
    try {
      // First, so that a transaction left open by a crash is settled before its state is read.
      journal.producer.initTransactions();
      journal.state =
          read(topics, Topic.INGEST_STATE, IsolationLevel.READ_UNCOMMITTED).get(STATE_KEY);
      for (BlockLink link :
          read(topics, Topic.INGEST_LINKS, IsolationLevel.READ_UNCOMMITTED).values()) {
        journal.links.put(link.getHeight(), link.getHash());
      }
      return journal;
    } catch (RuntimeException e) {
      journal.close();
      throw e;
    }
  }

  static @Nullable IngestState committedState(Topics topics) {
    return read(topics, Topic.INGEST_STATE, IsolationLevel.READ_COMMITTED).get(STATE_KEY);
  }

  private IngestJournal(Topics topics, String writer) {
    this.writer = writer;
    this.topics = topics;
    producer =
        topics.producer(
            Map.of(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                topics.prefix() + "ingest",
                ProducerConfig.LINGER_MS_CONFIG,
                20));
    frameSerde = topics.serde(Topic.RAW_BLOCKS);
    stateSerde = topics.serde(Topic.INGEST_STATE);
    linkSerde = topics.serde(Topic.INGEST_LINKS);
  }

  @Nullable IngestState state() {
    return state;
  }

  /** Block hashes by height. */
  Map<Long, String> links() {
    return links;
  }

  /** Returns the size of the frames in bytes. */
  @CanIgnoreReturnValue
  long append(
      List<Frame> frames,
      Map<String, String> settings,
      FrameHeader last,
      Map<Long, String> newLinks) {
    IngestState newState = new IngestState(settings, last, writer);
    producer.beginTransaction();
    long bytes = 0;
    for (Frame frame : frames) {
      byte[] value = encode(frame);
      bytes += value.length;
      send(Topic.RAW_BLOCKS, Long.toString(frame.getHeader().getHeight()), value);
    }
    send(Topic.INGEST_STATE, STATE_KEY, stateSerde.encode(newState));
    for (long height : Sets.difference(links.keySet(), newLinks.keySet()).immutableCopy()) {
      send(Topic.INGEST_LINKS, Long.toString(height), null);
      links.remove(height);
    }
    newLinks.forEach(
        (height, hash) -> {
          if (!hash.equals(links.put(height, hash))) {
            send(
                Topic.INGEST_LINKS,
                height.toString(),
                linkSerde.encode(new BlockLink(height, hash)));
          }
        });
    producer.commitTransaction();
    state = newState;
    return bytes;
  }

  @Override
  public void close() {
    producer.close(Duration.ofSeconds(2));
  }

  private byte[] encode(Frame frame) {
    byte[] value = frameSerde.encode(frame);
    if (value.length > Topics.MAX_RECORD_BYTES - RECORD_OVERHEAD) {
      long height = frame.getHeader().getHeight();
      throw new Failure(
          "Block %d takes %d MiB, over the limit of %d"
              .formatted(height, value.length >> 20, Topics.MAX_RECORD_BYTES >> 20),
          "Index into a new --data folder with --from " + (height + 1));
    }
    return value;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
  private void send(Topic<?> topic, String key, byte @Nullable [] value) {
    producer.send(new ProducerRecord<>(topics.name(topic), key, value));
  }

  /**
   * Reads a compacted topic.
   *
   * @param level READ_UNCOMMITTED waits for transactions that are open, or whose marker is on its
   *     way
   */
  private static <T extends SpecificRecord> Map<String, T> read(
      Topics topics, Topic<T> topic, IsolationLevel level) {
    Map<String, byte[]> latest = new HashMap<>();
    TopicPartition partition = topics.partitions(topic).get(0);
    long end =
        requireNonNull(
            topics.offsets(List.of(partition), OffsetSpec.latest(), level).get(partition));
    try (KafkaConsumer<byte[], byte[]> consumer = topics.consumer()) {
      consumer.assign(List.of(partition));
      consumer.seekToBeginning(List.of(partition));
      Stopwatch waited = Stopwatch.createStarted();
      while (consumer.position(partition) < end) {
        // Its only writer has been fenced, so no transaction can still be open.
        if (waited.elapsed().compareTo(MARKER_PATIENCE) > 0) {
          if (requireNonNull(consumer.endOffsets(List.of(partition)).get(partition)) < end) {
            throw new LostRecords("Kafka has left a transaction hanging in " + partition);
          }
          waited.reset().start();
        }
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(50))) {
          latest.compute(new String(record.key(), UTF_8), (key, earlier) -> record.value());
        }
      }
      Topics.closeNow(consumer);
    }
    return Map.copyOf(Maps.transformValues(latest, topics.serde(topic)::decode));
  }
}
