package io.chaintally.app.embedded;

import com.google.common.net.HostAndPort;
import io.chaintally.app.testing.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** A broker as a company runs it, behind TLS and SASL, with a registry: a process of its own. */
public record SecuredBroker(Path folder, int port) implements KafkaAccess {
  public static final String PASSWORD = "broker-secret";
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"stages\" password=\"%1$s\" user_stages=\"%1$s\";"
          .formatted(PASSWORD);

  /** Takes the folder, the broker's port and the registry's. */
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]);
    new EmbeddedRegistry(folder.resolve("schemas.json"), Integer.parseInt(arguments[2]));
    new EmbeddedKafka(
        folder.resolve("kafka"), new SecuredBroker(folder, Integer.parseInt(arguments[1])));
    System.out.println("The broker is up.");
    Thread.currentThread().join();
  }

  public void makeCertificate() throws IOException, InterruptedException {
    Program.run(
        folder,
        Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
        "-genkeypair",
        "-keyalg",
        "EC",
        "-dname",
        "CN=broker",
        "-ext",
        "SAN=ip:" + Ports.LOOPBACK,
        "-keystore",
        keys(),
        "-storepass",
        PASSWORD);
  }

  @Override
  public Map<String, String> brokerSettings(HostAndPort controller) {
    return Map.of(
        "listeners",
        "SASL_SSL://%s:%d,CONTROLLER://%s".formatted(Ports.LOOPBACK, port, controller),
        "listener.security.protocol.map",
        "SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT",
        "inter.broker.listener.name",
        "SASL_SSL",
        "sasl.enabled.mechanisms",
        "PLAIN",
        "sasl.mechanism.inter.broker.protocol",
        "PLAIN",
        "listener.name.sasl_ssl.plain.sasl.jaas.config",
        LOGIN,
        "ssl.keystore.location",
        keys(),
        "ssl.keystore.password",
        PASSWORD,
        "ssl.truststore.location",
        keys(),
        "ssl.truststore.password",
        PASSWORD);
  }

  @Override
  public Map<String, String> stageSettings() {
    return Map.of(
        "bootstrap.servers",
        Ports.LOOPBACK + ":" + port,
        "security.protocol",
        "SASL_SSL",
        "sasl.mechanism",
        "PLAIN",
        "sasl.jaas.config",
        LOGIN,
        "ssl.truststore.location",
        keys(),
        "ssl.truststore.password",
        PASSWORD);
  }

  @Override
  public void admitConsumers() {}

  private String keys() {
    return folder.resolve("keys.p12").toString();
  }
}
