package io.chaintally.app;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.chaintally.app.embedded.ClickHouseLogin;
import org.jspecify.annotations.Nullable;

/**
 * Where a running instance answers: the content of endpoints.json in its data folder.
 *
 * @param consumer absent on loopback, where Kafka and the registry need no login
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Endpoints(
    String api,
    String kafka,
    String schemaRegistry,
    ClickHouseLogin clickhouse,
    @Nullable ConsumerLogin consumer) {
  /** Reads Kafka through SASL, and the registry through Basic authentication. */
  public record ConsumerLogin(
      String user, String password, String securityProtocol, String saslMechanism) {
    @Override
    public String toString() {
      return user;
    }
  }
}
