package io.chaintally.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.app.embedded.Services;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import okhttp3.HttpUrl;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Kafka, ClickHouse and a schema registry that run elsewhere. */
final class ServiceOptions {
  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description = "An outside Kafka. Commas separate several brokers.")
  private @Nullable String kafka;

  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "A properties file of Kafka client settings, such as TLS and SASL.")
  private @Nullable Path kafkaConfig;

  @Option(
      names = "--kafka-setting",
      paramLabel = ConfigFile.PAIR,
      description = "One such setting, which beats that file. Repeats.")
  private List<String> kafkaSettings = new ArrayList<>();

  @Option(
      names = "--schema-registry",
      paramLabel = "URL",
      description = "An outside registry. The URL may hold user:password@.")
  private @Nullable String registry;

  @Option(
      names = "--clickhouse",
      paramLabel = "URL",
      description = "An outside ClickHouse, by HTTP. The URL may hold user:password@.")
  private @Nullable String clickHouse;

  @Option(
      names = "--clickhouse-user",
      paramLabel = "NAME",
      description = "Default: the URL's, else default.")
  private @Nullable String user;

  @Option(
      names = "--clickhouse-password",
      paramLabel = "TEXT",
      description = "Safer in CHAINTALLY_CLICKHOUSE_PASSWORD.")
  private @Nullable String password;

  boolean anyGiven() {
    return kafka != null
        || kafkaConfig != null
        || !kafkaSettings.isEmpty()
        || registry != null
        || clickHouse != null;
  }

  /**
   * @param withKafka false for a command that uses only ClickHouse
   */
  Services services(boolean withKafka) {
    Map<String, String> settings = withKafka ? kafkaSettings() : Map.of();
    boolean hasKafka = settings.containsKey(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG);
    Usage.check(
        clickHouse != null && (!withKafka || (hasKafka && registry != null)),
        withKafka
            ? "Pass all of --kafka, --schema-registry and --clickhouse"
            : "Pass --clickhouse URL");
    if (withKafka) {
      checkUsable(settings);
    }
    ClickHouseLogin login = login(url(requireNonNull(clickHouse), "--clickhouse", 8123));
    return new Services(
        settings,
        withKafka ? url(requireNonNull(registry), "--schema-registry", 8081).toString() : "",
        login,
        login);
  }

  private ClickHouseLogin login(HttpUrl url) {
    Usage.check(
        url.query() == null,
        "--clickhouse takes no ?parameters: give the login as user:password@, or in its own options");
    String address = url.newBuilder().username("").password("").build().toString();
    return new ClickHouseLogin(
        CharMatcher.is('/').trimTrailingFrom(address),
        0,
        requireNonNullElse(user, url.username().isEmpty() ? "default" : url.username()),
        requireNonNullElse(password, url.password()));
  }

  private Map<String, String> kafkaSettings() {
    Map<String, String> settings = new HashMap<>();
    if (kafkaConfig != null) {
      Properties file = new Properties();
      try (Reader text =
          new InputStreamReader(BOMInputStream.builder().setPath(kafkaConfig).get(), UTF_8)) {
        file.load(text);
      } catch (IOException | IllegalArgumentException e) {
        throw new Failure(
            "Cannot read " + kafkaConfig, "Pass a properties file with --kafka-config");
      }
      settings.putAll(Maps.transformValues(Maps.fromProperties(file), String::strip));
      Usage.check(
          settings.keySet().stream().allMatch(key -> key.matches("[\\w.-]+")),
          "%s has a line that is not KEY=VALUE: check that it is a properties file in UTF-8"
              .formatted(kafkaConfig));
    }
    settings.putAll(ConfigFile.pairs(kafkaSettings, "--kafka-setting"));
    if (kafka != null) {
      settings.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, kafka);
    }
    return settings;
  }

  private static void checkUsable(Map<String, String> settings) {
    try {
      Admin.create(Map.<String, Object>copyOf(settings)).close(Duration.ZERO);
    } catch (KafkaException e) {
      // Only these leave passwords out: the parser of a JAAS line quotes it.
      Throwable cause = Throwables.getRootCause(e);
      boolean safe = cause instanceof ConfigException || cause instanceof NoSuchFileException;
      throw new Failure(
          "Kafka's client cannot start with these settings (%s)"
              .formatted(
                  safe ? cause.getMessage() : "a login, a key store or its password is not valid"),
          "Check --kafka and --kafka-config");
    }
  }

  private static HttpUrl url(String text, String option, int usualPort) {
    HttpUrl url = HttpUrl.parse(text);
    Usage.check(
        url != null, "%s takes a URL such as http://localhost:%d".formatted(option, usualPort));
    return requireNonNull(url);
  }
}
