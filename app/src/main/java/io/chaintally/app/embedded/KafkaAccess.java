package io.chaintally.app.embedded;

import com.google.common.net.HostAndPort;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;

/** Where the embedded broker listens, and whom it lets in. */
interface KafkaAccess {
  String PROTOCOL = SecurityProtocol.SASL_PLAINTEXT.name;
  ScramMechanism MECHANISM = ScramMechanism.SCRAM_SHA_256;

  /** With a listener named CONTROLLER at this address. */
  Map<String, String> brokerSettings(HostAndPort controller);

  /** For clients that may do anything. */
  Map<String, String> stageSettings();

  /** Called once the broker is up. */
  void admitConsumers() throws ExecutionException, InterruptedException;

  /** On loopback, with no login. */
  record Local(HostAndPort address) implements KafkaAccess {
    @Override
    public Map<String, String> brokerSettings(HostAndPort controller) {
      return Map.of("listeners", "PLAINTEXT://%s,CONTROLLER://%s".formatted(address, controller));
    }

    @Override
    public Map<String, String> stageSettings() {
      return Map.of("bootstrap.servers", address.toString());
    }

    @Override
    public void admitConsumers() {}
  }

  /**
   * Open to consumers on other hosts. The stages have a listener of their own on loopback, so their
   * login is good nowhere else and they do not depend on the advertised address.
   */
  record Open(HostAndPort consumers, HostAndPort advertised, HostAndPort stages, Logins logins)
      implements KafkaAccess {
    @Override
    public Map<String, String> brokerSettings(HostAndPort controller) {
      Map<String, String> settings = new HashMap<>();
      settings.put(
          "listeners",
          "CONSUMERS://%s,STAGES://%s,CONTROLLER://%s".formatted(consumers, stages, controller));
      settings.put(
          "advertised.listeners", "CONSUMERS://%s,STAGES://%s".formatted(advertised, stages));
      settings.put(
          "listener.security.protocol.map",
          "CONSUMERS:%1$s,STAGES:%1$s,CONTROLLER:%1$s".formatted(PROTOCOL));
      settings.put("authorizer.class.name", KafkaRights.class.getName());

      settings.put("inter.broker.listener.name", "STAGES");
      settings.put("sasl.enabled.mechanisms", "PLAIN");
      settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
      settings.put("sasl.mechanism.controller.protocol", "PLAIN");
      settings.put("listener.name.stages.plain.sasl.jaas.config", stagesLogin());
      settings.put("listener.name.controller.plain.sasl.jaas.config", stagesLogin());

      settings.put("listener.name.consumers.sasl.enabled.mechanisms", MECHANISM.mechanismName());
      settings.put(
          "listener.name.consumers.scram-sha-256.sasl.jaas.config",
          ScramLoginModule.class.getName() + " required;");
      return settings;
    }

    @Override
    public Map<String, String> stageSettings() {
      return Map.of(
          "bootstrap.servers",
          stages.toString(),
          "security.protocol",
          PROTOCOL,
          "sasl.mechanism",
          "PLAIN",
          "sasl.jaas.config",
          stagesLogin());
    }

    @Override
    public void admitConsumers() throws ExecutionException, InterruptedException {
      Logins.Login consumer = logins.consumer();
      ScramCredentialInfo hashing = new ScramCredentialInfo(MECHANISM, 4096);
      try (Admin admin = Admin.create(Map.<String, Object>copyOf(stageSettings()))) {
        admin
            .alterUserScramCredentials(
                List.of(
                    new UserScramCredentialUpsertion(
                        consumer.user(), hashing, consumer.password())))
            .all()
            .get();
      }
    }

    /** A client logs in with the first two values, and a listener accepts the third. */
    private String stagesLogin() {
      return "%1$s required username=\"%2$s\" password=\"%3$s\" user_%2$s=\"%3$s\";"
          .formatted(
              PlainLoginModule.class.getName(), logins.stages().user(), logins.stages().password());
    }
  }
}
