package io.chaintally.app.demo;

import io.chaintally.app.NetworkPlan;
import io.chaintally.chains.bitcoin.KnownCoin;
import io.chaintally.ingest.bitcoin.BitcoinSettings;
import io.chaintally.simnode.bitcoin.BitcoinChain;
import io.chaintally.simnode.bitcoin.BitcoinConfig;
import io.chaintally.simnode.bitcoin.BitcoinNode;
import io.chaintally.sink.Retention;
import java.time.Duration;
import java.time.Instant;

/** A chain with a block every ten seconds, and now and then a reorganisation. */
final class BitcoinDemo implements DemoChain {
  private static final int FIRST_BLOCKS = 300;
  private static final long STEPS_PER_BLOCK = Duration.ofSeconds(10).dividedBy(STEP);
  private static final int BLOCKS_PER_FORK = 12;

  private final Instant start;
  private final BitcoinChain chain;
  private final BitcoinNode node;

  BitcoinDemo(Instant start) {
    this.start = start;
    Instant genesis = start.minus(BitcoinConfig.BLOCK_TIME.multipliedBy(FIRST_BLOCKS + 1));
    chain = new BitcoinChain(BitcoinConfig.demo(SEED, genesis));
    chain.mine(FIRST_BLOCKS);
    node = BitcoinNode.core(chain);
  }

  @Override
  public void play(long step) {
    if (step % STEPS_PER_BLOCK == 0) {
      int depth = step % (STEPS_PER_BLOCK * BLOCKS_PER_FORK) == 0 ? 1 : 0;
      chain.reorganise(depth, depth + 1, start.plus(STEP.multipliedBy(step)));
    }
  }

  @Override
  public NetworkPlan plan() {
    return NetworkPlan.bitcoin(
        "demo-bitcoin",
        BitcoinSettings.of(KnownCoin.BITCOIN_REGTEST, node.url()),
        null,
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
