package io.chaintally.app.demo;

import io.chaintally.app.NetworkPlan;
import io.chaintally.app.nft.NftJob;
import io.chaintally.ingest.evm.EvmSettings;
import io.chaintally.ingest.evm.nft.NftSettings;
import io.chaintally.ingest.evm.nft.Wire;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.sink.Retention;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** An EVM chain with a block in each step, and a reorganisation now and then. */
final class EvmDemo implements DemoChain {
  private static final int FIRST_BLOCKS = 300;
  private static final int NFTS_PER_SECOND = 200;
  private static final int STEPS_PER_REORGANISATION = 10;

  private final EvmChain chain;
  private final Path genesis;
  private final EvmNode node;
  private final DemoProgramme programme;

  EvmDemo(Instant start, Path folder) throws IOException {
    chain =
        new EvmChain(
            ChainConfig.demo(SEED).withGenesisTime(start.minus(STEP.multipliedBy(FIRST_BLOCKS))));
    genesis = Files.writeString(folder.resolve("genesis.json"), chain.genesisJson());
    chain.mine(FIRST_BLOCKS);
    programme = DemoProgramme.write(chain, folder);
    node = EvmNode.start(chain);
  }

  DemoProgramme programme() {
    return programme;
  }

  @Override
  public void play(long step) {
    int depth = step % STEPS_PER_REORGANISATION == 0 ? 1 + (int) (step % 3) : 0;
    chain.reorganise(depth, depth + 1);
  }

  @Override
  public NetworkPlan plan() {
    RpcClient rpc = new RpcClient(List.of(new Provider(node.url().toString())), null);
    EvmSettings settings = new EvmSettings(genesis, EvmSettings.DEFAULT_REORG_DEPTH, Set.of());
    return NetworkPlan.evm(DemoChains.EVM, rpc, settings, ALL, 1, Retention.DEFAULT)
        .withNfts(new NftJob(rpc, NftSettings.inline(NFTS_PER_SECOND), Wire.SYSTEM));
  }

  @Override
  public String nodeUrl() {
    return node.url().toString();
  }

  @Override
  public void close() {
    node.close();
  }
}
