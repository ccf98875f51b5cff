package io.chaintally.app;

import static java.util.Objects.requireNonNull;

import io.chaintally.chains.cosmos.CosmosFormat;
import io.chaintally.chains.cosmos.CosmosNetwork;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.cosmos.CosmosAuditor;
import io.chaintally.ingest.cosmos.CosmosSettings;
import io.chaintally.ingest.cosmos.CosmosSource;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.sink.Retention;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

/** Joins the parts of a Cosmos network. */
public final class CosmosPlans {
  private CosmosPlans() {}

  /** The stored settings are empty for a new network. */
  public static NetworkPlan of(
      String name,
      RpcClient rpc,
      CosmosSettings settings,
      Map<String, String> stored,
      IndexRange range,
      int shards,
      Retention retention) {
    AtomicReference<CosmosNetwork> network = new AtomicReference<>(CosmosNetwork.storedIn(stored));
    NetworkPlan.Feed feed =
        new NetworkPlan.Feed(
            () -> new CosmosSource(rpc, settings, network::set),
            clickHouse -> new CosmosAuditor(rpc, () -> StoredListing.current(clickHouse, name)),
            range,
            null,
            new CosmosFormat(() -> requireNonNull(network.get())));
    return new NetworkPlan(
        name, new StoredNetwork(CosmosFormat.NAME, shards, null, stored), retention, feed);
  }
}
