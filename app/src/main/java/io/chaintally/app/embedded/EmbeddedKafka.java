package io.chaintally.app.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.BrokerIdNotRegisteredException;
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
    } else if (!Files.exists(directory.resolve(".kafka_cleanshutdown"))) {
      unregisterDeadBroker(directory);
    }
    server = start(brokerSettings(directory, access));
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }

  /**
   * Otherwise the new broker would first act as the dead one, and be fenced while it finishes the
   * commits that the crash cut short. Kafka 4.4 then takes the leaderless partitions for deleted
   * and skips their markers, which leaves those transactions hanging.
   */
  private static void unregisterDeadBroker(Path directory)
      throws ExecutionException, InterruptedException {
    HostAndPort address = freeAddress();
    Properties settings = nodeSettings("controller", directory, address);
    settings.put("listeners", "CONTROLLER://" + address);
    KafkaRaftServer controller = start(settings);
    try (Admin admin =
        Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_CONTROLLERS_CONFIG, address.toString()))) {
      admin.unregisterBroker(NODE_ID).all().get();
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof BrokerIdNotRegisteredException)) {
        throw e;
      }
    } finally {
      controller.shutdown();
      controller.awaitShutdown();
    }
  }

  private static KafkaRaftServer start(Properties settings) {
    KafkaRaftServer started =
        new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
    started.startup();
    return started;
  }

  private static HostAndPort freeAddress() {
    try (Ports.Picker picker = new Ports.Picker()) {
      return HostAndPort.fromParts(Ports.LOOPBACK, picker.any());
    }
  }

  private static Properties nodeSettings(String roles, Path directory, HostAndPort controller) {
    Properties settings = new Properties();
    settings.put("process.roles", roles);
    settings.put("node.id", Integer.toString(NODE_ID));
    settings.put("log.dirs", directory.toString());
    settings.put("controller.listener.names", "CONTROLLER");
    settings.put("controller.quorum.voters", NODE_ID + "@" + controller);
    return settings;
  }

  private static Properties brokerSettings(Path directory, KafkaAccess access) {
    HostAndPort controller = freeAddress();
    Properties settings = nodeSettings("broker,controller", directory, controller);
    settings.putAll(access.brokerSettings(controller));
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
    // The only broker has no successor, so fencing it for a pause could only do harm.
    settings.put("broker.session.timeout.ms", "45000");
    settings.put("broker.heartbeat.interval.ms", "500");
    // Or the controller would write an empty record to disk twice a second.
    settings.put("metadata.max.idle.interval.ms", "0");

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
