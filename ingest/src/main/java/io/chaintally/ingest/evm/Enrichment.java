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
  private final @Nullable Deployments deployments;
  private final BlockReadings readings;
  private final long chainId;
  private final RpcClient rpc;
  private final boolean tracesCalls;

  Enrichment(
      EvmNode node,
      EvmIdentity identity,
      long chainId,
      long startHeight,
      @Nullable Genesis genesis,
      Suspects suspects) {
    rpc = node.rpc();
    tracesCalls = identity.scope().internalTransfers();
    WrapperProbe wrappers =
        new WrapperProbe(
            rpc, node, Sets.union(EvmNetwork.of(chainId).wrappedCoins(), identity.wrappedCoins()));
    nativeBalances =
        identity.hasDiffs() ? new NativeBalances(rpc, identity.fromGenesis(), genesis) : null;
    contracts = new Contracts(rpc, wrappers, identity, startHeight, genesis);
    this.chainId = chainId;
    deployments = identity.scope().isFull() ? null : new Deployments(rpc);
    readings = new BlockReadings(node, suspects);
  }

  /** The blocks must have their receipts. */
  void addTo(List<NodeBlock> blocks) {
    if (nativeBalances != null) {
      nativeBalances.addTo(blocks);
    }
    if (tracesCalls) {
      CallTrace.addTo(rpc, blocks);
    }
    describeContracts(blocks);
    if (deployments != null) {
      deployments.addTo(blocks);
    }
    // Last, because later blocks rely on what it has read, so the fetch must not fail after it.
    readings.addTo(blocks);
  }

  void describeContracts(List<NodeBlock> blocks) {
    blocks.forEach(block -> block.body().setChainId(chainId));
    contracts.addTo(blocks);
  }

  void forgetAbove(long height) {
    if (deployments != null) {
      deployments.forgetAbove(height);
    }
    contracts.forgetAbove(height);
    readings.forgetAbove(height);
  }
}
