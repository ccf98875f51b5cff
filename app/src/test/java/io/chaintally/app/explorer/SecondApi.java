package io.chaintally.app.explorer;

import static org.assertj.core.api.Assertions.assertThat;

import com.clickhouse.client.api.Client;
import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.api.Host;
import io.chaintally.api.server.ApiServer;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.app.Monitor;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.Pipeline;
import io.chaintally.app.Stage;
import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.app.embedded.Ports;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Stack;
import java.util.List;

/** Another API for an indexed network, with no node, whose queries fail if they read too much. */
final class SecondApi implements AutoCloseable {
  private final Monitor monitor;
  private final ApiServer api;
  private final String prefix;

  /** A limit of 0 is none. */
  SecondApi(NetworkPlan plan, int maxRows) throws Exception {
    Services services = Stack.platform().services();
    monitor =
        new Monitor(
            services,
            new Pipeline.Settings(Stage.ALL, Stack.directory(), 0, ""),
            Host.DEFAULT_MAX_LAG);
    monitor.setWaiting(null);
    ClickHouseLogin login = services.reader();
    Client client =
        new Client.Builder()
            .addEndpoint(login.url().toString())
            .setUsername(login.user())
            .setPassword(login.password())
            .serverSetting("max_rows_to_read", Integer.toString(maxRows))
            .build();
    api =
        new ApiServer(
            client,
            () -> List.of(plan.stored().served(plan.name(), null)),
            plan.retention().versionGrace(),
            monitor.expose(),
            ApiSettings.DEFAULT);
    prefix =
        "http://%s:%d/api/v1/%s"
            .formatted(Ports.LOOPBACK, api.start(Ports.LOOPBACK, 0), plan.name());
  }

  JsonNode get(String path) {
    Indexer.Reply reply = Indexer.askAt(prefix + path);
    assertThat(reply.status()).as("%s gave %s", path, reply.body()).isEqualTo(200);
    return reply.body();
  }

  int status(String path) {
    return Indexer.askAt(prefix + path).status();
  }

  @Override
  public void close() {
    api.close();
    monitor.close();
  }
}
