package io.chaintally.topology;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.primitives.Ints;
import io.chaintally.schemas.LoopService;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TaskMetadata;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.processor.TaskId;

/** Runs a network's topology with exactly-once processing. Several processes share its shards. */
public final class TopologyService extends LoopService {
  /**
   * Longer than it takes the transaction of a killed process to time out. Streams waits for ever.
   */
  private static final Duration MAX_STANDSTILL = Duration.ofSeconds(60);

  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private final StateFolder state;
  private final KafkaStreams streams;

  public TopologyService(Topics topics, BlockDecoder.Factory decoders, Path stateDirectory)
      throws IOException, ExecutionException, InterruptedException {
    String topicId = idOfRawTopic(topics);
    state = StateFolder.open(stateDirectory.resolve(topics.network()));
    try {
      streams =
          new KafkaStreams(
              ChainTopology.build(topics, decoders),
              settings(topics, state.storesFor(topicId), state.memberName()));
    } catch (IOException | RuntimeException e) {
      state.close();
      throw e;
    }
    streams.setUncaughtExceptionHandler(
        error -> {
          failure.complete(error);
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    streams.setStateListener(
        (now, before) -> {
          if (now == KafkaStreams.State.ERROR) {
            failure.complete(new IllegalStateException("Kafka Streams shut down"));
          }
        });
  }

  /** The shards whose balances this process keeps at the moment. */
  public Set<Integer> shards() {
    return streams.metadataForLocalThreads().stream()
        .flatMap(thread -> thread.activeTasks().stream())
        .map(TaskMetadata::taskId)
        .filter(task -> task.subtopology() > 0)
        .map(TaskId::partition)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  @Override
  protected void loop() throws ExecutionException, InterruptedException {
    RestoreWatch restoring = new RestoreWatch();
    streams.setGlobalStateRestoreListener(restoring);
    streams.start();
    Stopwatch stuck = Stopwatch.createStarted();
    for (long batches = 0; !failure.isDone(); Thread.sleep(200)) {
      if (streams.state() == KafkaStreams.State.RUNNING || restoring.batches() > batches) {
        batches = restoring.batches();
        stuck.reset().start();
      }
      checkState(
          stuck.elapsed().compareTo(MAX_STANDSTILL) < 0,
          "Kafka Streams did not get its tasks running");
    }
    throw new ExecutionException(failure.get());
  }

  @Override
  protected void shutDown() throws IOException {
    // Leaving hands the shards to other processes at once.
    streams.close(
        CloseOptions.timeout(Duration.ofSeconds(20))
            .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    state.close();
  }

  private static String idOfRawTopic(Topics topics)
      throws ExecutionException, InterruptedException {
    try (Admin admin = topics.admin()) {
      String raw = topics.name(Topic.RAW_BLOCKS);
      return requireNonNull(admin.describeTopics(List.of(raw)).allTopicNames().get().get(raw))
          .topicId()
          .toString();
    }
  }

  private static Properties settings(Topics topics, Path stateDirectory, String member) {
    Properties settings = new Properties();
    // A crash then costs only the writes since the last flush, not the whole store.
    settings.put(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, true);
    settings.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, BoundedRocksDb.class);

    settings.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);

    // For backfill. A frame at the head asks for a commit of its own.
    settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 2000);
    // Nobody reads a record before its commit, and the broker syncs its disk for each batch.
    settings.put(StreamsConfig.producerPrefix(ProducerConfig.LINGER_MS_CONFIG), 2000);
    // How often an idle thread wakes. A record wakes it at once.
    settings.put(StreamsConfig.POLL_MS_CONFIG, 400);
    int cores = Runtime.getRuntime().availableProcessors();
    settings.put(
        StreamsConfig.NUM_STREAM_THREADS_CONFIG,
        Ints.constrainToRange(cores / 2, 1, topics.shards() + 1));

    Topics.producerSettings()
        .forEach((key, value) -> settings.put(StreamsConfig.producerPrefix(key), value));
    settings.put(StreamsConfig.producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG), 30_000);
    // Records are whole blocks, and are buffered decoded.
    settings.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, 20);
    settings.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), 100);
    settings.put(StreamsConfig.consumerPrefix(ConsumerConfig.RECEIVE_BUFFER_CONFIG), -1);
    // With the transaction timeout, how soon another process takes over from one that was killed.
    settings.put(
        StreamsConfig.mainConsumerPrefix(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG), 10_000);
    settings.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG), member);
    settings.put(
        StreamsConfig.topicPrefix(TopicConfig.MAX_MESSAGE_BYTES_CONFIG), Topics.MAX_RECORD_BYTES);
    settings.put(StreamsConfig.topicPrefix(TopicConfig.SEGMENT_BYTES_CONFIG), 128 << 20);
    settings.putAll(topics.kafka());
    settings.put(StreamsConfig.APPLICATION_ID_CONFIG, topics.topologyId());
    settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    settings.put(StreamsConfig.STATE_DIR_CONFIG, stateDirectory.toString());
    return settings;
  }
}
