package io.chaintally.app.demo;

import io.chaintally.app.NetworkPlan;
import io.chaintally.ingest.hathor.HathorSettings;
import io.chaintally.simnode.hathor.HathorChain;
import io.chaintally.simnode.hathor.HathorConfig;
import io.chaintally.simnode.hathor.HathorNode;
import io.chaintally.sink.Retention;
import java.time.Instant;

/** A Hathor network with tokens, timelocks, double spends and reorganisations. */
final class HathorDemo implements DemoChain {
  private static final int FIRST_MOVES = 1_000;

  private final HathorChain chain;
  private final HathorNode node;

  HathorDemo(Instant start) {
    chain =
        new HathorChain(HathorConfig.demo(SEED, start.minus(STEP.multipliedBy(FIRST_MOVES)), STEP));
    chain.play(FIRST_MOVES);
    node = new HathorNode(chain);
  }

  @Override
  public void play(long step) {
    chain.play(1);
  }

  @Override
  public NetworkPlan plan() {
    return NetworkPlan.hathor(
        "demo-hathor", HathorSettings.of(node.url()), ALL, 1, Retention.DEFAULT);
  }

  @Override
  public String nodeUrl() {
    return node.url();
  }

  @Override
  public void close() {
    node.close();
  }
}
