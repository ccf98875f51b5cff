package io.chaintally.app.embedded;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.type.TypeReference;
import com.google.common.collect.ImmutableSet;
import io.chaintally.app.Endpoints;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.HttpSchemaRegistry;
import io.chaintally.schemas.Topics;
import java.nio.file.Path;
import java.util.Map;
import okhttp3.HttpUrl;
import org.apache.kafka.clients.CommonClientConfigs;

/**
 * Where Kafka, the schema registry and ClickHouse are, embedded or not.
 *
 * @param kafka settings for every client
 * @param registryUrl with {@code user:password@} if it needs a login
 * @param writer may create databases and write to them
 * @param reader for the API
 */
public record Services(
    Map<String, String> kafka, String registryUrl, ClickHouseLogin writer, ClickHouseLogin reader) {
  private static final String FILE = "services.json";
  public static final ImmutableSet<String> RESERVED_NAMES =
      ImmutableSet.of(
          "default", "information_schema", "networks", "system", "points", "prices", Topics.KEPT);

  /** Whether topics, a database and routes can all be named after it. */
  public static boolean isNetworkName(String name) {
    return name.matches("[a-z][a-z0-9_-]{0,39}") && !RESERVED_NAMES.contains(name);
  }

  /** Those of an instance that another process runs from this folder. */
  public static Services of(Path directory, Endpoints running) {
    return PrivateFiles.read(directory.resolve(FILE), new TypeReference<Services>() {})
        .filter(services -> services.writer().url().equals(running.clickhouse().url()))
        .orElseThrow(
            () ->
                new Failure(
                    "The instance in %s is starting or has stopped".formatted(directory),
                    "Try again"));
  }

  public void saveIn(Path directory) {
    PrivateFiles.write(directory.resolve(FILE), this);
  }

  /** Of outside services, where the only login is the one that was given. */
  public Endpoints endpoints(String apiUrl) {
    String registry = HttpUrl.get(registryUrl).newBuilder().username("").password("").toString();
    return new Endpoints(
        apiUrl,
        requireNonNull(kafka.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG)),
        registry,
        reader,
        null);
  }

  public Topics topics(String network, int shards) {
    return new Topics(network, shards, kafka, new HttpSchemaRegistry(registryUrl));
  }

  /** Without the passwords. */
  @Override
  public String toString() {
    return "Kafka at " + kafka.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG);
  }
}
