package io.chaintally.schemas;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * One network's topics on one Kafka cluster, and clients set up for them.
 *
 * @param kafka what every client needs to reach the cluster: its address, TLS, a login
 */
public record Topics(
    String network, int shards, Map<String, String> kafka, SchemaRegistry registry) {
  /** The largest record, before compression: a block with its receipts, as binary. */
  public static final int MAX_RECORD_BYTES = 64 << 20;

  /** In place of a network's name, for the database and the topics that belong to none. */
  public static final String KEPT = "kept";

  /** What the names of this network's topics, groups and transactions start with. */
  public String prefix() {
    return "chaintally." + network + ".";
  }

  /** The topology's group. The names of its own topics start with this too. */
  public String topologyId() {
    return prefix() + "topology";
  }

  public String name(Topic<?> topic) {
    return prefix() + topic.suffix();
  }

  public List<TopicPartition> partitions(Topic<?> topic) {
    return IntStream.range(0, topic.layout() == Topic.Layout.SHARDED ? shards : 1)
        .mapToObj(partition -> new TopicPartition(name(topic), partition))
        .toList();
  }

  public <T extends SpecificRecord> AvroSerde<T> serde(Topic<T> topic) {
    return new AvroSerde<>(registry, name(topic) + "-value", topic.type());
  }

  public Admin admin() {
    Map<String, Object> settings = new HashMap<>();
    // Soon enough to say that Kafka is down. Whoever asked tries again.
    settings.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, 20_000);
    settings.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, 20_000);
    settings.putAll(kafka);
    return Admin.create(settings);
  }

  public Map<TopicPartition, Long> offsets(
      Collection<TopicPartition> partitions, OffsetSpec which, IsolationLevel level) {
    try (Admin admin = admin()) {
      return Maps.transformValues(
          admin
              .listOffsets(
                  Maps.toMap(partitions, partition -> which), new ListOffsetsOptions(level))
              .all()
              .toCompletionStage()
              .toCompletableFuture()
              .join(),
          ListOffsetsResultInfo::offset);
    }
  }

  /** Settings that every producer of these topics needs. */
  public static Map<String, Object> producerSettings() {
    return Map.of(
        ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
        MAX_RECORD_BYTES,
        ProducerConfig.BUFFER_MEMORY_CONFIG,
        MAX_RECORD_BYTES + (4L << 20),
        ProducerConfig.BATCH_SIZE_CONFIG,
        1 << 20,
        ProducerConfig.COMPRESSION_TYPE_CONFIG,
        "lz4");
  }

  public KafkaProducer<String, byte[]> producer(Map<String, Object> extraSettings) {
    Map<String, Object> settings = new HashMap<>(producerSettings());
    settings.putAll(kafka);
    settings.put(ProducerConfig.LINGER_MS_CONFIG, 0);
    settings.putAll(extraSettings);
    return new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer());
  }

  /** Closes without waiting out a fetch that is in flight. */
  public static void closeNow(KafkaConsumer<?, ?> consumer) {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  /** A consumer of committed records that belongs to no group and must be told where to start. */
  public KafkaConsumer<byte[], byte[]> consumer() {
    return consumer(Map.of());
  }

  public KafkaConsumer<byte[], byte[]> consumer(Map<String, Object> extraSettings) {
    Map<String, Object> settings = new HashMap<>();
    settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 20_000);
    settings.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 2 << 20);
    settings.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
    settings.putAll(kafka);
    settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    settings.putAll(extraSettings);
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** Without the settings, which can hold a password. */
  @Override
  public String toString() {
    return prefix() + "*";
  }
}
