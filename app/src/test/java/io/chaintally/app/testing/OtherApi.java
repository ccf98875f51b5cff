package io.chaintally.app.testing;

import com.clickhouse.client.api.Client;
import io.chaintally.api.Host;
import io.chaintally.api.Network;
import io.chaintally.api.server.Access;
import io.chaintally.api.server.ApiServer;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.app.Catalog;
import io.chaintally.app.embedded.Ports;
import io.chaintally.sink.Retention;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Another API over networks that are indexed already, to serve them with other nodes or limits. */
public final class OtherApi implements AutoCloseable {
  private final ApiServer server;
  private final String url;

  public OtherApi(Access access, Network... networks) {
    this(Stack.platform().services().reader().connect(), access, networks);
  }

  public OtherApi(Client clickHouse, Access access, Network... networks) {
    this(clickHouse, ApiSettings.DEFAULT.with(access), networks);
  }

  public OtherApi(Client clickHouse, ApiSettings settings, Network... networks) {
    server =
        new ApiServer(
            clickHouse,
            () -> List.of(networks),
            Retention.DEFAULT.versionGrace(),
            Host.idle(),
            settings);
    url = "http://" + Ports.LOOPBACK + ":" + server.start(Ports.LOOPBACK, 0);
  }

  public static Network network(Indexer indexer, Network.@Nullable Node node) {
    try (Client clickHouse = Stack.platform().services().reader().connect()) {
      return new Catalog(clickHouse).ready(indexer.network()).served(indexer.network(), node);
    }
  }

  public ApiServer server() {
    return server;
  }

  public String url() {
    return url;
  }

  @Override
  public void close() {
    server.close();
  }
}
