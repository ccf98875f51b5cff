package io.chaintally.app.deployed;

import com.google.common.io.Closer;
import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.app.embedded.EmbeddedClickHouse;
import io.chaintally.app.embedded.Ports;
import io.chaintally.app.embedded.SecuredBroker;
import io.chaintally.app.testing.Chaintally;
import io.chaintally.app.testing.Program;
import io.chaintally.schemas.HttpSchemaRegistry;
import io.chaintally.schemas.Topics;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** A broker, an engine and any stages, each a process of its own, as on separate machines. */
final class Deployment implements AutoCloseable {
  final EmbeddedClickHouse engine;
  private final Path folder;
  private final Ports ports = Ports.anyFree();
  private final SecuredBroker broker;
  private final Path config;
  private final Closer processes = Closer.create();
  private Program brokerProcess;

  Deployment(Path folder, String networks) throws Exception {
    this.folder = folder;
    broker = new SecuredBroker(folder, ports.kafka());
    broker.makeCertificate();
    brokerProcess = startBroker();
    engine = new EmbeddedClickHouse(folder.resolve("clickhouse"), ports);
    processes.register(engine::close);
    Properties client = new Properties();
    client.putAll(broker.stageSettings());
    try (Writer file = Files.newBufferedWriter(folder.resolve("kafka.properties"))) {
      client.store(file, null);
    }
    ClickHouseLogin writer = engine.login(EmbeddedClickHouse.User.SINK);
    config =
        Files.writeString(
            folder.resolve("chaintally.yaml"),
            """
        kafkaConfig: kafka.properties
        schemaRegistry: %s
        clickhouse: %s
        clickhouseUser: %s
        clickhousePassword: "%s"
        """
                    .formatted(
                        ports.url(ports.registry()), writer.url(), writer.user(), writer.password())
                + networks);
    engine.awaitReady();
    brokerProcess.awaitText("is up");
  }

  /** Its local state is kept by its machine's name. */
  Chaintally start(String stage, String machine, Object... options) throws IOException {
    Chaintally process =
        Chaintally.start(
            stage, "--config", config, "--data", folder.resolve(machine), List.of(options));
    processes.register(process::close);
    return process;
  }

  Path config() {
    return config;
  }

  void killAndRestartBroker() throws IOException {
    brokerProcess.close();
    brokerProcess = startBroker();
  }

  ClickHouseLogin analyst() {
    return engine.login(EmbeddedClickHouse.User.ANALYST);
  }

  Topics topics(String network, int shards) {
    return new Topics(
        network,
        shards,
        broker.stageSettings(),
        new HttpSchemaRegistry(ports.url(ports.registry())));
  }

  @Override
  public void close() throws IOException {
    processes.close();
  }

  private Program startBroker() throws IOException {
    List<String> command = new ArrayList<>(Chaintally.java(SecuredBroker.class));
    command.addAll(
        List.of(
            folder.toString(),
            Integer.toString(ports.kafka()),
            Integer.toString(ports.registry())));
    Program process = new Program(folder, Map.of(), command);
    processes.register(process::close);
    return process;
  }
}
