package io.chaintally.app.demo;

import io.chaintally.app.NetworkPlan;
import io.chaintally.app.StakeRules;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.simnode.algorand.AlgorandChain;
import io.chaintally.simnode.algorand.AlgorandConfig;
import io.chaintally.simnode.algorand.AlgorandNode;
import io.chaintally.sink.Retention;
import java.time.Instant;

/** An Algorand network that keeps the real one's pace. */
final class AlgorandDemo implements DemoChain {
  private static final int FIRST_ROUNDS = 1_000;

  private final AlgorandChain chain;
  private final AlgorandNode node;

  AlgorandDemo(Instant start) {
    Instant genesis = start.minus(AlgorandConfig.ROUND_TIME.multipliedBy(FIRST_ROUNDS));
    chain = new AlgorandChain(AlgorandConfig.demo(SEED).withGenesisTime(genesis));
    chain.mine(FIRST_ROUNDS);
    node = AlgorandNode.blockServer(chain);
  }

  @Override
  public void play(long step) {
    long due = FIRST_ROUNDS + STEP.multipliedBy(step).dividedBy(AlgorandConfig.ROUND_TIME);
    chain.mine(due - chain.latest());
  }

  @Override
  public NetworkPlan plan() {
    return NetworkPlan.algorand(
        "demo-algorand",
        AlgorandSettings.of(node.url()),
        StakeRules.DEFAULT,
        ALL,
        1,
        Retention.DEFAULT);
  }

  @Override
  public String nodeUrl() {
    return node.url();
  }

  @Override
  public void close() {
    node.close();
    chain.close();
  }
}
