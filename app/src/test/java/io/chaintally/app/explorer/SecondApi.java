package io.chaintally.app.explorer;

import static org.assertj.core.api.Assertions.assertThat;

import com.clickhouse.client.api.Client;
import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.OtherApi;
import io.chaintally.app.testing.Stack;

/** Another API for an indexed network, with no node, whose queries fail if they read too much. */
final class SecondApi implements AutoCloseable {
  private final OtherApi api;
  private final String prefix;

  /** A limit of 0 is none. */
  SecondApi(NetworkPlan plan, int maxRows) throws Exception {
    ClickHouseLogin login = Stack.platform().services().reader();
    Client client =
        new Client.Builder()
            .addEndpoint(login.url().toString())
            .setUsername(login.user())
            .setPassword(login.password())
            .serverSetting("max_rows_to_read", Integer.toString(maxRows))
            .build();
    api =
        new OtherApi(client, ApiSettings.DEFAULT.access(), plan.stored().served(plan.name(), null));
    prefix = api.url() + "/api/v1/" + plan.name();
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
  }
}
