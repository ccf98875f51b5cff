package io.chaintally.app;

import io.chaintally.api.Network;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.algorand.AlgorandFormat;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.ingest.ChainSource;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.ingest.algorand.AlgorandSource;
import io.chaintally.ingest.evm.EvmNode;
import io.chaintally.ingest.evm.EvmSettings;
import io.chaintally.ingest.evm.EvmSource;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Failure;
import io.chaintally.sink.Retention;
import io.chaintally.topology.BlockDecoder;
import io.chaintally.topology.algorand.AlgorandDecoder;
import io.chaintally.topology.evm.EvmDecoder;
import java.util.Locale;

/** A network to index: its family's parts, and what the user asked for. */
public record NetworkPlan(
    Network served,
    ChainSource source,
    BlockDecoder decoder,
    IndexRange range,
    int shards,
    Retention retention) {

  public String name() {
    return served.name();
  }

  /** Connects to the nodes, and so fails at once if they do not answer. */
  public static NetworkPlan evm(
      String name,
      RpcClient rpc,
      EvmSettings settings,
      IndexRange range,
      int shards,
      Retention retention) {
    return new NetworkPlan(
        new Network(name, new EvmFormat(), new EvmNode(rpc)::balance),
        new EvmSource(rpc, settings),
        new EvmDecoder(),
        range,
        shards,
        retention);
  }

  /** Connects to the nodes, and so fails at once if they do not answer. */
  public static NetworkPlan algorand(
      String name, AlgorandSettings settings, IndexRange range, int shards, Retention retention) {
    return new NetworkPlan(
        new Network(name, new AlgorandFormat(), null),
        new AlgorandSource(settings),
        new AlgorandDecoder(),
        range,
        shards,
        retention);
  }

  /** The spelling rules of a stored network's family. */
  public static ChainFormat format(String chain) {
    return switch (chain.toLowerCase(Locale.ROOT)) {
      case EvmFormat.NAME -> new EvmFormat();
      case AlgorandFormat.NAME -> new AlgorandFormat();
      default ->
          throw new Failure(
              "The chain family %s is not supported".formatted(chain),
              "Use --chain evm or algorand");
    };
  }
}
