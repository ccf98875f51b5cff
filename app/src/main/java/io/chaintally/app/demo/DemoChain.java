package io.chaintally.app.demo;

import io.chaintally.app.NetworkPlan;
import io.chaintally.ingest.IndexRange;
import io.chaintally.simnode.evm.ChainConfig;
import java.time.Duration;

/** One simulated chain of the demo, with its node. It starts with its first blocks made. */
interface DemoChain extends AutoCloseable {
  long SEED = 1;
  Duration STEP = ChainConfig.demo(SEED).blockInterval();
  IndexRange ALL = new IndexRange(null, null);

  /** Moves the chain on by one {@link #STEP}. Steps count from 1, and always do the same. */
  void play(long step);

  NetworkPlan plan();

  String nodeUrl();

  @Override
  void close();
}
