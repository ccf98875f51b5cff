package io.chaintally.app.testing;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.app.CosmosPlans;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.cosmos.CosmosSettings;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.simnode.cosmos.CosmosChain;
import io.chaintally.simnode.cosmos.Names;
import io.chaintally.sink.Retention;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Starts Cosmos networks on the shared stack, and compares them with a simulated chain's ledger.
 */
public final class CosmosSetup {
  /** With the contracts that the simulated traffic uses. */
  public static final CosmosSettings SIMULATED =
      CosmosSettings.of(Set.of(Names.CW20), Set.of(Names.VAULT));

  public static final IndexRange ALL = new IndexRange(null, null);

  private static final AtomicInteger NETWORKS = new AtomicInteger();

  private CosmosSetup() {}

  public static Indexer start(CosmosSettings settings, IndexRange range, int shards, URI... nodes)
      throws Exception {
    RpcClient rpc =
        new RpcClient(Stream.of(nodes).map(url -> new Provider(url.toString())).toList(), null);
    return new Indexer(
        CosmosPlans.of(
            "cosmos-" + NETWORKS.incrementAndGet(),
            rpc,
            settings,
            Map.of(),
            range,
            shards,
            Retention.DEFAULT));
  }

  /** Waits until this block is the newest and the audits have been through every token. */
  public static void awaitDone(Indexer indexer, long height) {
    indexer.awaitUntil(
        () -> {
          JsonNode status = indexer.ask("/status").body().path("data");
          return status.path("indexedHeight").asLong() == height && status.path("done").asBoolean();
        });
  }

  /** The ledger as rows of token, address and balance. */
  public static List<List<String>> ledger(CosmosChain chain, long height) {
    List<List<String>> rows = new ArrayList<>();
    chain
        .balances(height)
        .forEach(
            (token, held) ->
                held.forEach(
                    (address, balance) -> rows.add(List.of(token, address, balance.toString()))));
    return rows;
  }

  public static List<List<String>> balances(Tables tables) {
    return tables.sql("SELECT token, address, balance FROM balances ORDER BY token, address");
  }
}
