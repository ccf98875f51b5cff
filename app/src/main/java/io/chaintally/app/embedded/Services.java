package io.chaintally.app.embedded;

import io.chaintally.schemas.HttpSchemaRegistry;
import io.chaintally.schemas.Topics;
import java.util.Map;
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
  public Topics topics(String network, int shards) {
    return new Topics(network, shards, kafka, new HttpSchemaRegistry(registryUrl));
  }

  /** Without the passwords. */
  @Override
  public String toString() {
    return "Kafka at " + kafka.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG);
  }
}
