package io.chaintally.sink;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.chaintally.avro.BalanceChange;
import io.chaintally.avro.Block;
import io.chaintally.avro.Contents;
import io.chaintally.avro.LockedBalance;
import io.chaintally.avro.Progress;
import io.chaintally.avro.StakeChange;
import io.chaintally.avro.StakeSnapshot;
import io.chaintally.avro.TokenTotals;
import io.chaintally.avro.Transfer;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.LostRecords;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads the topology's topics side by side, and hands out a frame once all of it has arrived. */
final class FrameReader implements AutoCloseable {
  private static final List<Topic<?>> TOPICS =
      List.of(
          Topic.CONTENTS,
          Topic.BLOCKS,
          Topic.PROGRESS,
          Topic.TRANSFERS,
          Topic.BALANCE_CHANGES,
          Topic.TOKEN_TOTALS,
          Topic.LOCKED_BALANCES,
          Topic.STAKE_CHANGES,
          Topic.STAKE_SNAPSHOTS);

  /** A partition that runs this far ahead of the others is paused. */
  private static final int MAX_QUEUED_BYTES = 8 << 20;

  private final Topics topics;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<TopicPartition, PartitionQueue> queues = new HashMap<>();
  private final Map<Topic<?>, List<PartitionQueue>> queuesOfTopic = new HashMap<>();
  private final Map<Topic<?>, AvroSerde<?>> serdes = new HashMap<>();
  private final Map<TopicPartition, Long> offsets = new HashMap<>();
  private long sequence;
  private long bytes;

  private static final class PartitionQueue {
    final TopicPartition partition;
    final Deque<ConsumerRecord<byte[], byte[]>> records = new ArrayDeque<>();
    long bytes;

    PartitionQueue(TopicPartition partition) {
      this.partition = partition;
    }
  }

  FrameReader(Topics topics, @Nullable Commit last) {
    this.topics = topics;
    if (last != null) {
      sequence = last.sequence();
      bytes = last.bytes();
      offsets.putAll(last.offsets());
    }
    for (Topic<?> topic : TOPICS) {
      List<PartitionQueue> list =
          topics.partitions(topic).stream().map(PartitionQueue::new).toList();
      list.forEach(queue -> queues.put(queue.partition, queue));
      queuesOfTopic.put(topic, list);
      serdes.put(topic, topics.serde(topic));
    }
    consumer = topics.consumer();
    consumer.assign(queues.keySet());
    for (TopicPartition partition : queues.keySet()) {
      consumer.seek(partition, offsets.computeIfAbsent(partition, key -> 0L));
    }
  }

  static Map<TopicPartition, Long> beginning(Topics topics) {
    return Stream.concat(Stream.of(Topic.RAW_BLOCKS), TOPICS.stream())
        .flatMap(topic -> topics.partitions(topic).stream())
        .collect(Collectors.toMap(partition -> partition, partition -> 0L));
  }

  /** The next frame, or null if none begins within the timeout. */
  @Nullable WholeFrame next(Duration timeout) {
    PartitionQueue first = queue(Topic.CONTENTS, 0);
    if (first.records.isEmpty()) {
      poll(timeout);
      if (first.records.isEmpty()) {
        return null;
      }
    }
    sequence++;
    Contents contents = take(Topic.CONTENTS, 0, each -> each.getHeader().getSequence());
    offsets.put(topics.partitions(Topic.RAW_BLOCKS).get(0), contents.getRawOffset() + 1);
    if (contents.getBlock() != null) {
      // Read only to learn how far that topic can be trimmed.
      take(Topic.BLOCKS, 0, Block::getSequence);
    }
    WholeFrame frame = new WholeFrame(contents);
    for (int i = 0; i < contents.getLockedBalances(); i++) {
      frame.locked().add(take(Topic.LOCKED_BALANCES, 0, LockedBalance::getSequence));
    }
    for (int round = 0; round < contents.getStakeSnapshots(); round++) {
      StakeSnapshot snapshot = take(Topic.STAKE_SNAPSHOTS, 0, StakeSnapshot::getSequence);
      frame.stakeSnapshots().add(snapshot);
      for (int i = 0; i < snapshot.getChanges(); i++) {
        frame.stakeChanges().add(take(Topic.STAKE_CHANGES, 0, StakeChange::getSequence));
      }
    }
    for (int shard = 0; shard < topics.shards(); shard++) {
      Progress progress = take(Topic.PROGRESS, shard, Progress::getSequence);
      for (int i = 0; i < progress.getTransfers(); i++) {
        frame.transfers().add(take(Topic.TRANSFERS, shard, Transfer::getSequence));
      }
      for (int i = 0; i < progress.getBalanceChanges(); i++) {
        frame.changes().add(take(Topic.BALANCE_CHANGES, shard, BalanceChange::getSequence));
      }
      for (int i = 0; i < progress.getTokenTotals(); i++) {
        frame.totals().add(take(Topic.TOKEN_TOTALS, shard, TokenTotals::getSequence));
      }
    }
    // Each shard has the transfers of its own tokens.
    frame.transfers().sort(Comparator.comparingInt(Transfer::getPosition));
    return frame;
  }

  /** Where the frames that were not handed out yet begin. */
  Map<TopicPartition, Long> offsets() {
    return Map.copyOf(offsets);
  }

  /** The size of all frames ever handed out. */
  long bytes() {
    return bytes;
  }

  @Override
  public void close() {
    Topics.closeNow(consumer);
  }

  @SuppressWarnings("unchecked") // Each serde is filed under its own topic.
  private <T extends SpecificRecord> T take(
      Topic<T> topic, int shard, ToLongFunction<T> sequenceOf) {
    PartitionQueue queue = queue(topic, shard);
    while (queue.records.isEmpty()) {
      poll(Duration.ofSeconds(1));
    }
    ConsumerRecord<byte[], byte[]> record = queue.records.remove();
    queue.bytes -= record.serializedValueSize();
    bytes += record.serializedValueSize();
    offsets.put(queue.partition, record.offset() + 1);
    T value = (T) requireNonNull(serdes.get(topic)).decode(record.value());
    if (sequenceOf.applyAsLong(value) != sequence) {
      throw new LostRecords(
          "%s has a record of frame %d where frame %d should be"
              .formatted(queue.partition, sequenceOf.applyAsLong(value), sequence));
    }
    return value;
  }

  private PartitionQueue queue(Topic<?> topic, int shard) {
    return requireNonNull(queuesOfTopic.get(topic)).get(shard);
  }

  private void poll(Duration timeout) {
    Set<TopicPartition> full =
        Maps.filterValues(queues, queue -> queue.bytes > MAX_QUEUED_BYTES).keySet();
    consumer.resume(Sets.difference(consumer.paused(), full));
    consumer.pause(full);
    try {
      ConsumerRecords<byte[], byte[]> records = consumer.poll(timeout);
      for (TopicPartition partition : records.partitions()) {
        PartitionQueue queue = requireNonNull(queues.get(partition));
        for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
          queue.records.add(record);
          queue.bytes += record.serializedValueSize();
        }
      }
    } catch (OffsetOutOfRangeException e) {
      throw new LostRecords("Kafka lacks the records after ClickHouse's in " + e.partitions());
    }
  }
}
