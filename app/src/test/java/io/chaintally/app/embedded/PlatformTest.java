package io.chaintally.app.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.app.testing.Stack;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.TopicCreator;
import io.chaintally.schemas.Topics;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;

class PlatformTest {
  private final Platform platform = Stack.platform();

  @Test
  void anotherProcessFindsTheWritersLoginsInTheFolder() {
    assertThat(Services.of(Stack.directory(), platform.endpoints("http://127.0.0.1:1")))
        .isEqualTo(platform.services());
  }

  @Test
  void everyTopicIsFlushedAtEachRecordAndKafkasOwnToo() throws Exception {
    Topics topics = platform.services().topics("flushed", 1);
    TopicCreator.create(topics);
    try (Admin admin = topics.admin();
        KafkaProducer<String, byte[]> producer =
            topics.producer(Map.of("transactional.id", "flushed"))) {
      // Kafka makes its own two topics when they are first needed.
      producer.initTransactions();
      admin.listConsumerGroupOffsets("flushed").all().get();
      List<ConfigResource> resources =
          Stream.of(topics.name(Topic.RAW_BLOCKS), "__consumer_offsets", "__transaction_state")
              .map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name))
              .toList();

      assertThat(admin.describeConfigs(resources).all().get().values())
          .map(config -> config.get("flush.messages").value())
          .containsExactly("1", "1", "1");
    }
  }
}
