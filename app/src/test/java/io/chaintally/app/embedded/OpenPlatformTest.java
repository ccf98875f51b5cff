package io.chaintally.app.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.app.Endpoints;
import io.chaintally.app.testing.Packages;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.HttpSchemaRegistry;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.TopicCreator;
import io.chaintally.schemas.Topics;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.UserScramCredentialDeletion;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.errors.UnsupportedSaslMechanismException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the consumer's login can do and what it cannot, on a platform that stays on loopback. */
class OpenPlatformTest {
  private static final String BLOCKS = "chaintally.open.blocks";
  private static final TopicPartition PARTITION = new TopicPartition(BLOCKS, 0);
  private static final String PIPELINE = "chaintally.open.topology";

  @TempDir static Path folder;
  private static Platform platform;
  private static Endpoints endpoints;
  private static Topics stages;

  @BeforeAll
  static void start() throws Exception {
    platform = new Platform(folder, Ports.anyFree("localhost"));
    endpoints = platform.endpoints("http://127.0.0.1:1");
    stages = Services.of(folder, endpoints).topics("open", 1);
    TopicCreator.create(stages);
    try (KafkaProducer<String, byte[]> producer =
        stages.producer(Map.of("transactional.id", PIPELINE))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(BLOCKS, "7", new byte[1])).get();
      producer.commitTransaction();
    }
  }

  @AfterAll
  static void stop() throws Exception {
    platform.close();
  }

  @Test
  void aConsumerReadsInItsOwnGroupAtTheAdvertisedAddress() throws Exception {
    try (KafkaConsumer<byte[], byte[]> consumer = consumer("group.id", "mine").consumer();
        Admin admin = consumer().admin()) {
      admin
          .alterConsumerGroupOffsets("mine", Map.of(PARTITION, new OffsetAndMetadata(0)))
          .all()
          .get();
      consumer.subscribe(List.of(BLOCKS));

      assertThat(consumer.poll(Duration.ofMinutes(1)))
          .map(ConsumerRecord::key)
          .containsExactly(new byte[] {'7'});
      consumer.commitSync();
      assertThat(consumer.committed(Set.of(PARTITION)).get(PARTITION).offset()).isPositive();
      assertThat(consumer.partitionsFor(BLOCKS).get(0).leader().host()).isEqualTo("localhost");
    }
  }

  @Test
  void aConsumerSeesTheDocumentedTopicsAndNoOthers() throws Exception {
    List<String> documented =
        Pattern.compile("(?m)^\\| `([a-z-]+)` \\|")
            .matcher(Files.readString(Packages.ROOT.resolve("docs/topics.md")))
            .results()
            .map(row -> "chaintally.open." + row.group(1))
            .toList();
    try (Admin admin = consumer().admin();
        KafkaConsumer<byte[], byte[]> consumer = consumer().consumer()) {
      assertThat(admin.listTopics(new ListTopicsOptions().listInternal(true)).names().get())
          .contains(BLOCKS)
          .containsExactlyInAnyOrderElementsOf(documented);
      assertThatThrownBy(() -> consumer.endOffsets(stages.partitions(Topic.INGEST_STATE)))
          .isInstanceOf(TopicAuthorizationException.class);
    }
  }

  @Test
  void aConsumerCannotProduce() {
    try (KafkaProducer<String, byte[]> plain =
            consumer().producer(Map.of("enable.idempotence", false));
        KafkaProducer<String, byte[]> fencing =
            consumer().producer(Map.of("transactional.id", PIPELINE))) {
      assertThatThrownBy(() -> plain.send(new ProducerRecord<>(BLOCKS, new byte[1])).get())
          .hasRootCauseInstanceOf(TopicAuthorizationException.class);
      assertThatThrownBy(fencing::initTransactions)
          .isInstanceOf(TransactionalIdAuthorizationException.class);
    }
  }

  @Test
  void aConsumerCannotChangeAnything() {
    List<AlterConfigOp> expire =
        List.of(new AlterConfigOp(new ConfigEntry("retention.ms", "1"), AlterConfigOp.OpType.SET));
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, BLOCKS);
    try (Admin admin = consumer().admin()) {
      List<KafkaFuture<?>> attempts =
          List.of(
              admin
                  .createTopics(List.of(new NewTopic("chaintally.new.blocks", 1, (short) 1)))
                  .all(),
              admin.createPartitions(Map.of(BLOCKS, NewPartitions.increaseTo(2))).all(),
              admin.deleteTopics(List.of(BLOCKS)).all(),
              admin.deleteRecords(Map.of(PARTITION, RecordsToDelete.beforeOffset(1))).all(),
              admin.incrementalAlterConfigs(Map.of(topic, expire)).all(),
              admin
                  .alterUserScramCredentials(
                      List.of(new UserScramCredentialDeletion("consumer", KafkaAccess.MECHANISM)))
                  .all(),
              admin.fenceProducers(List.of(PIPELINE)).all(),
              admin.deleteConsumerGroups(List.of(PIPELINE)).all(),
              admin
                  .alterConsumerGroupOffsets(PIPELINE, Map.of(PARTITION, new OffsetAndMetadata(0)))
                  .all());

      assertThat(attempts)
          .allSatisfy(
              each ->
                  assertThatThrownBy(each::get).hasCauseInstanceOf(AuthorizationException.class));
    }
  }

  @Test
  void aConsumerCannotJoinThePipelinesGroup() {
    try (KafkaConsumer<byte[], byte[]> consumer = consumer("group.id", PIPELINE).consumer()) {
      consumer.subscribe(List.of(BLOCKS));

      assertThatThrownBy(() -> consumer.poll(Duration.ofMinutes(1)))
          .isInstanceOf(GroupAuthorizationException.class);
    }
  }

  @Test
  void kafkaRefusesEveryOtherLogin() {
    Map<String, String> stagesFromOutside = new HashMap<>(stages.kafka());
    stagesFromOutside.put("bootstrap.servers", endpoints.kafka());

    assertRefused(
        consumer("sasl.jaas.config", scram("wrong")).kafka(), SaslAuthenticationException.class);
    assertRefused(stagesFromOutside, UnsupportedSaslMechanismException.class);
    for (String address : List.of(endpoints.kafka(), stages.kafka().get("bootstrap.servers"))) {
      assertRefused(
          Map.of(
              "bootstrap.servers",
              address,
              "default.api.timeout.ms",
              "1000",
              "request.timeout.ms",
              "1000"),
          org.apache.kafka.common.errors.TimeoutException.class);
    }
  }

  @Test
  void theRegistryLetsAConsumerOnlyRead() throws Exception {
    String login = "consumer:" + endpoints.consumer().password();
    Schema schema = Topic.BLOCKS.schema();
    int id = stages.registry().register(BLOCKS + "-value", schema);

    assertThat(registry(login + "@").schema(id)).isEqualTo(schema);
    assertThat(lookUp(login, schema).body()).contains("\"id\":" + id);
    assertThatThrownBy(() -> registry(login + "@").register("mine", schema))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("HTTP 403")
        .hasMessageNotContaining(endpoints.consumer().password());
    for (String wrong : List.of("", "consumer:wrong@", login.replace("consumer", "stages") + "@")) {
      assertThatThrownBy(() -> registry(wrong).schema(id))
          .isInstanceOf(Failure.class)
          .hasMessageContaining("HTTP 401");
    }
  }

  @Test
  void passwordsStayInPrivateFiles() throws Exception {
    for (String file : List.of("logins.json", "services.json")) {
      assertThat(Files.getPosixFilePermissions(folder.resolve(file)))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
    Logins logins = Logins.keptIn(folder.resolve("logins.json"));
    assertThat(List.of(logins, endpoints, platform.services(), stages).toString())
        .doesNotContain(logins.stages().password(), logins.consumer().password());
  }

  private static void assertRefused(Map<String, String> settings, Class<? extends Throwable> how) {
    try (Admin admin = Admin.create(Map.<String, Object>copyOf(settings))) {
      assertThatThrownBy(admin.listTopics().names()::get).hasCauseInstanceOf(how);
    }
  }

  private static HttpResponse<String> lookUp(String login, Schema schema) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create(endpoints.schemaRegistry() + "/subjects/" + BLOCKS + "-value"))
            .header(
                "Authorization",
                "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)))
            .header("Content-Type", "application/json")
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    new ObjectMapper().writeValueAsString(Map.of("schema", schema.toString()))))
            .build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
  }

  private static HttpSchemaRegistry registry(String userInfo) {
    return new HttpSchemaRegistry(endpoints.schemaRegistry().replace("//", "//" + userInfo));
  }

  private static Topics consumer(String key, String value) {
    Map<String, String> settings = new HashMap<>(consumer().kafka());
    settings.put(key, value);
    return new Topics("open", 1, settings, stages.registry());
  }

  private static Topics consumer() {
    Endpoints.ConsumerLogin login = endpoints.consumer();
    Map<String, String> settings =
        Map.of(
            "bootstrap.servers", endpoints.kafka(),
            "security.protocol", login.securityProtocol(),
            "sasl.mechanism", login.saslMechanism(),
            "sasl.jaas.config", scram(login.password()));
    return new Topics("open", 1, settings, stages.registry());
  }

  private static String scram(String password) {
    return "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"consumer\" password=\"%s\";"
        .formatted(password);
  }
}
