package io.chaintally.app.demo;

import io.chaintally.app.CosmosPlans;
import io.chaintally.app.NetworkPlan;
import io.chaintally.ingest.cosmos.CosmosSettings;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.simnode.cosmos.CosmosChain;
import io.chaintally.simnode.cosmos.CosmosConfig;
import io.chaintally.simnode.cosmos.CosmosNode;
import io.chaintally.simnode.cosmos.Names;
import io.chaintally.sink.Retention;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A Cosmos SDK chain with an IBC denom, a factory denom and a CW20 contract. */
final class CosmosDemo implements DemoChain {
  private static final int FIRST_BLOCKS = 500;

  private final CosmosChain chain;
  private final CosmosNode node;

  CosmosDemo(Instant start) {
    Instant genesis = start.minus(CosmosConfig.BLOCK_TIME.multipliedBy(FIRST_BLOCKS));
    chain = new CosmosChain(CosmosConfig.small(SEED).withTraffic(300, 3).withGenesisTime(genesis));
    chain.mine(FIRST_BLOCKS);
    node = new CosmosNode(chain);
  }

  @Override
  public void play(long step) {
    long due = FIRST_BLOCKS + STEP.multipliedBy(step).dividedBy(CosmosConfig.BLOCK_TIME);
    chain.mine(due - chain.height());
  }

  @Override
  public NetworkPlan plan() {
    return CosmosPlans.of(
        "demo-cosmos",
        new RpcClient(List.of(new Provider(node.url().toString())), null),
        CosmosSettings.of(Set.of(Names.CW20), Set.of(Names.VAULT)),
        Map.of(),
        ALL,
        1,
        Retention.DEFAULT);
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
