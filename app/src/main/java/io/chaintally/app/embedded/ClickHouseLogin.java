package io.chaintally.app.embedded;

import com.clickhouse.client.api.Client;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.temporal.ChronoUnit;

/** Where ClickHouse answers, and as whom to ask. */
public record ClickHouseLogin(String url, int nativePort, String user, String password) {
  /** A server that stays silent for a quarter of an hour counts as down. */
  public Client connect() {
    return patient().build();
  }

  /** The same for the API: more connections, with their metrics under this name. */
  public Client connect(MeterRegistry metrics, String pool) {
    return patient().setMaxConnections(128).registerClientMetrics(metrics, pool).build();
  }

  /** For small requests that are better repeated than waited for. */
  public Client connectForQuickWork() {
    return builder().setSocketTimeout(10, ChronoUnit.SECONDS).build();
  }

  /** For statements over a whole history. */
  public Client connectForLongWork() {
    return builder().build();
  }

  private Client.Builder patient() {
    return builder().setSocketTimeout(15, ChronoUnit.MINUTES);
  }

  private Client.Builder builder() {
    return new Client.Builder()
        .addEndpoint(url)
        .setUsername(user)
        .setPassword(password)
        .setMaxConnections(32)
        .setConnectionRequestTimeout(30, ChronoUnit.SECONDS)
        .setKeepAliveTimeout(5, ChronoUnit.SECONDS)
        .setConnectTimeout(10, ChronoUnit.SECONDS)
        .setSocketTcpNodelay(true)
        .compressServerResponse(false)
        .useServerTimeZone(false)
        .useTimeZone("UTC")
        // Whether a request may be repeated is for its sender to know.
        .setMaxRetries(0);
  }

  @Override
  public String toString() {
    return user + " at " + url;
  }
}
