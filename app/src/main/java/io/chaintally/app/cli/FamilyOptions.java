package io.chaintally.app.cli;

import com.google.common.collect.Maps;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.StoredNetwork;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.NodeProbe;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.sink.Retention;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The options that only one chain family takes, and what that family makes of a request. */
interface FamilyOptions {
  /**
   * What any network is asked to run with.
   *
   * @param stored null for a new network
   * @param rpc one JSON-RPC client over the providers, made when first asked for
   */
  record Request(
      String name,
      @Nullable StoredNetwork stored,
      List<Provider> providers,
      @Nullable Integer rpcRate,
      Supplier<RpcClient> rpc,
      IndexRange range,
      int shards,
      Retention retention,
      @Nullable Path genesis,
      @Nullable Integer reorgDepth) {}

  /** Options that several families take, but not all. */
  enum Shared {
    GENESIS,
    REORG_DEPTH
  }

  Set<Shared> takes();

  /** All that can be checked before a folder is made or a node is asked. */
  void checkUsage();

  /** The names of its own options that have a value. */
  List<String> given();

  static List<String> given(Map<String, Boolean> options) {
    return List.copyOf(Maps.filterValues(options, given -> given).keySet());
  }

  NetworkPlan plan(Request request);

  NodeProbe probe(Provider provider, Request request);
}
