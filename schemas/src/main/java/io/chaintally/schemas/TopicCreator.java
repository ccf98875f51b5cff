package io.chaintally.schemas;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.config.TopicConfig;

/** Creates a network's topics and registers their schemas, unless they exist. */
public final class TopicCreator {
  private TopicCreator() {}

  public static void create(Topics topics) throws ExecutionException, InterruptedException {
    create(topics, Topic.ALL);
  }

  public static void create(Topics topics, List<Topic<?>> wanted)
      throws ExecutionException, InterruptedException {
    try (Admin admin = topics.admin()) {
      Set<String> existing = admin.listTopics().names().get();
      String progress = topics.name(Topic.PROGRESS);
      if (existing.contains(progress)) {
        checkShards(topics, admin.describeTopics(List.of(progress)).allTopicNames().get().values());
      }
      admin
          .createTopics(
              wanted.stream()
                  .filter(topic -> !existing.contains(topics.name(topic)))
                  .map(topic -> describe(topics, topic))
                  .toList())
          .all()
          .get();
      awaitLeaders(topics, wanted);
    }
    for (Topic<?> topic : wanted) {
      topics.registry().register(topics.name(topic) + "-value", topic.schema());
    }
  }

  private static void checkShards(Topics topics, Collection<TopicDescription> progress) {
    int stored = progress.iterator().next().partitions().size();
    if (stored != topics.shards()) {
      throw new Failure(
          "Network %s was indexed with %d shards, not %d"
              .formatted(topics.network(), stored, topics.shards()),
          "Pass --shards %d, or start over with `chaintally db reset`".formatted(stored));
    }
  }

  private static NewTopic describe(Topics topics, Topic<?> topic) {
    Map<String, String> settings = new HashMap<>();
    settings.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(Topics.MAX_RECORD_BYTES));
    // Only whole segments are compacted or deleted, so they must not grow for long.
    settings.put(TopicConfig.SEGMENT_BYTES_CONFIG, String.valueOf(128 << 20));
    settings.put(TopicConfig.SEGMENT_MS_CONFIG, String.valueOf(Duration.ofHours(1).toMillis()));
    if (topic.layout() == Topic.Layout.COMPACTED) {
      settings.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
    } else if (topic.layout() == Topic.Layout.EXPIRING) {
      settings.put(TopicConfig.RETENTION_MS_CONFIG, String.valueOf(Duration.ofDays(1).toMillis()));
      settings.put(TopicConfig.RETENTION_BYTES_CONFIG, String.valueOf(1 << 30));
    } else {
      // The sink trims these: Kafka's own retention would not wait for it.
      settings.put(TopicConfig.RETENTION_MS_CONFIG, "-1");
    }
    return new NewTopic(
            topics.name(topic), Optional.of(topics.partitions(topic).size()), Optional.empty())
        .configs(settings);
  }

  /** A producer that sends before a new partition has its leader can wedge out of sequence. */
  private static void awaitLeaders(Topics topics, List<Topic<?>> wanted) {
    try (KafkaConsumer<byte[], byte[]> consumer = topics.consumer()) {
      consumer.endOffsets(
          wanted.stream().flatMap(topic -> topics.partitions(topic).stream()).toList());
    }
  }
}
