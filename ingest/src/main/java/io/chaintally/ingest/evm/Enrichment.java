package io.chaintally.ingest.evm;

import com.google.common.collect.Sets;
import io.chaintally.chains.evm.EvmNetwork;
import io.chaintally.ingest.rpc.RpcClient;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds to blocks what only the node's state tells. */
final class Enrichment {
  private final @Nullable NativeBalances nativeBalances;
  private final Contracts contracts;
  private final BlockReadings readings;

  Enrichment(
      EvmNode node,
      EvmIdentity identity,
      long chainId,
      long startHeight,
      @Nullable Genesis genesis,
      Suspects suspects) {
    RpcClient rpc = node.rpc();
    WrapperProbe wrappers =
        new WrapperProbe(
            rpc, node, Sets.union(EvmNetwork.of(chainId).wrappedCoins(), identity.wrappedCoins()));
    nativeBalances =
        identity.hasDiffs() ? new NativeBalances(rpc, identity.fromGenesis(), genesis) : null;
    contracts = new Contracts(rpc, wrappers, startHeight, genesis);
    readings = new BlockReadings(node, suspects);
  }

  /** The blocks must have their receipts. */
  void addTo(List<NodeBlock> blocks) {
    if (nativeBalances != null) {
      nativeBalances.addTo(blocks);
    }
    contracts.addTo(blocks);
    // Last, because later blocks rely on what it has read, so the fetch must not fail after it.
    readings.addTo(blocks);
  }

  void forgetAbove(long height) {
    contracts.forgetAbove(height);
    readings.forgetAbove(height);
  }
}
