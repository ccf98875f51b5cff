package io.chaintally.topology;

import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.AbstractService;
import io.chaintally.schemas.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;

/** Runs a network's topology with exactly-once processing. */
public final class TopologyService extends AbstractService {
  private final KafkaStreams streams;

  public TopologyService(Topics topics, BlockDecoder.Factory decoders, Path stateDirectory) {
    streams =
        new KafkaStreams(ChainTopology.build(topics, decoders), settings(topics, stateDirectory));
    streams.setUncaughtExceptionHandler(
        error -> {
          notifyFailed(error);
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
  }

  @Override
  protected void doStart() {
    streams.start();
    notifyStarted();
  }

  @Override
  protected void doStop() {
    streams.close(Duration.ofSeconds(30));
    notifyStopped();
  }

  private static Properties settings(Topics topics, Path stateDirectory) {
    Properties settings = new Properties();
    settings.put(StreamsConfig.APPLICATION_ID_CONFIG, topics.prefix() + "topology");
    settings.putAll(topics.kafka());
    settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    settings.put(StreamsConfig.STATE_DIR_CONFIG, stateDirectory.toString());
    settings.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, BoundedRocksDb.class);

    settings.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    // For backfill. A frame at the head asks for a commit of its own.
    settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 1000);
    int cores = Runtime.getRuntime().availableProcessors();
    settings.put(
        StreamsConfig.NUM_STREAM_THREADS_CONFIG,
        Ints.constrainToRange(cores / 2, 1, topics.shards() + 1));

    Topics.producerSettings()
        .forEach((key, value) -> settings.put(StreamsConfig.producerPrefix(key), value));
    settings.put(StreamsConfig.producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG), 120_000);
    // Records are whole blocks, and are buffered decoded.
    settings.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, 20);
    settings.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), 100);
    settings.put(StreamsConfig.consumerPrefix(ConsumerConfig.RECEIVE_BUFFER_CONFIG), -1);
    // A restart takes its own place in the group, without waiting for the old session to expire.
    settings.put(
        StreamsConfig.mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG), "topology");
    settings.put(
        StreamsConfig.topicPrefix(TopicConfig.MAX_MESSAGE_BYTES_CONFIG), Topics.MAX_RECORD_BYTES);
    settings.put(StreamsConfig.topicPrefix(TopicConfig.SEGMENT_BYTES_CONFIG), 128 << 20);
    return settings;
  }
}
