package io.chaintally.app.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A real Kafka broker with its KRaft controller. Its classes are no public API: keep them here. */
public final class EmbeddedKafka implements AutoCloseable {
  private static final int NODE_ID = 1;

  private final KafkaRaftServer server;

  /** On loopback, with no login. */
  public EmbeddedKafka(Path directory, int port) throws Exception {
    this(directory, new KafkaAccess.Local(HostAndPort.fromParts(Ports.LOOPBACK, port)));
  }

  EmbeddedKafka(Path directory, KafkaAccess access) throws Exception {
    if (!Files.exists(directory.resolve("meta.properties"))) {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
          .setNodeId(NODE_ID)
          .setClusterId(Uuid.randomUuid().toString())
          .setReleaseVersion(MetadataVersion.latestProduction())
          .addDirectory(directory.toString())
          .setMetadataLogDirectory(directory.toString())
          .setControllerListenerName("CONTROLLER")
          .run();
    }
    server =
        new KafkaRaftServer(KafkaConfig.fromProps(settings(directory, access), false), Time.SYSTEM);
    server.startup();
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }

  private static Properties settings(Path directory, KafkaAccess access) {
    HostAndPort controller;
    try (Ports.Picker picker = new Ports.Picker()) {
      controller = HostAndPort.fromParts(Ports.LOOPBACK, picker.any());
    }
    Properties settings = new Properties();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", Integer.toString(NODE_ID));
    settings.put("log.dirs", directory.toString());
    settings.putAll(access.brokerSettings(controller));
    settings.put("controller.listener.names", "CONTROLLER");
    settings.put("controller.quorum.voters", NODE_ID + "@" + controller);
    settings.put("auto.create.topics.enable", "false");

    // One broker, so nothing to replicate to or to wait for.
    settings.put("offsets.topic.replication.factor", "1");
    settings.put("offsets.topic.num.partitions", "1");
    settings.put("transaction.state.log.replication.factor", "1");
    settings.put("transaction.state.log.min.isr", "1");
    settings.put("transaction.state.log.num.partitions", "1");
    settings.put("group.initial.rebalance.delay.ms", "0");
    // With no replica, only the disk keeps an acknowledged record through a power cut.
    settings.put("log.flush.interval.messages", "1");
    // After a crash, only what was written since this checkpoint is scanned.
    settings.put("log.flush.offset.checkpoint.interval.ms", "5000");
    // A group soon gives up on a member that was killed.
    settings.put("group.min.session.timeout.ms", "3000");
    // After a crash, the controller admits the broker only once its old session has expired.
    settings.put("broker.session.timeout.ms", "4000");
    settings.put("broker.heartbeat.interval.ms", "500");

    // It shares its heap and its cores with every stage.
    settings.put("log.cleaner.dedupe.buffer.size", Integer.toString(16 << 20));
    settings.put("num.network.threads", "2");
    settings.put("num.io.threads", "4");
    settings.put("socket.send.buffer.bytes", "-1");
    settings.put("socket.receive.buffer.bytes", "-1");
    settings.put("log.retention.check.interval.ms", "30000");
    settings.put("log.segment.delete.delay.ms", "5000");
    return settings;
  }
}
