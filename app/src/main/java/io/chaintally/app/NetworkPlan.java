package io.chaintally.app;

import com.clickhouse.client.api.Client;
import io.chaintally.api.Network;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.algorand.AlgorandFormat;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.ingest.Auditor;
import io.chaintally.ingest.ChainSource;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.ingest.algorand.AlgorandSource;
import io.chaintally.ingest.evm.EvmNode;
import io.chaintally.ingest.evm.EvmSettings;
import io.chaintally.ingest.evm.EvmSource;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.sink.Retention;
import io.chaintally.topology.BlockDecoder;
import io.chaintally.topology.algorand.AlgorandDecoder;
import io.chaintally.topology.evm.EvmDecoder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A network to index: its family's parts, and what the user asked for.
 *
 * @param stake null for a chain that has none
 */
public record NetworkPlan(
    Network served,
    ChainSource source,
    Function<Client, Auditor> auditor,
    BlockDecoder.Factory decoders,
    IndexRange range,
    int shards,
    Retention retention,
    @Nullable StakeRules stake) {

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
        new Network(name, new EvmFormat(), false, new EvmNode(rpc)::balance),
        new EvmSource(rpc, settings),
        clickHouse -> Audits.evm(name, rpc, clickHouse),
        EvmDecoder::new,
        range,
        shards,
        retention,
        null);
  }

  /** Connects to the nodes, and so fails at once if they do not answer. */
  public static NetworkPlan algorand(
      String name,
      AlgorandSettings settings,
      StakeRules stake,
      IndexRange range,
      int shards,
      Retention retention) {
    return new NetworkPlan(
        new Network(name, new AlgorandFormat(), true, null),
        new AlgorandSource(settings),
        clickHouse -> Auditor.NONE,
        memory -> new AlgorandDecoder(memory, stake.exitLag()),
        range,
        shards,
        retention,
        stake);
  }

  /** A stored network as it is served while it does not run, and so has no node to ask. */
  static Network stopped(String name, DataFolder.StoredNetwork stored) {
    ChainFormat format =
        stored.chain().equals(EvmFormat.NAME) ? new EvmFormat() : new AlgorandFormat();
    return new Network(name, format, stored.stake() != null, null);
  }

  DataFolder.StoredNetwork toStored() {
    return new DataFolder.StoredNetwork(source.family(), shards, stake);
  }
}
