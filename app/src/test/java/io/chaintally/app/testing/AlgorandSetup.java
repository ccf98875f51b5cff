package io.chaintally.app.testing;

import io.chaintally.app.NetworkPlan;
import io.chaintally.app.StakeRules;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.sink.Retention;
import io.chaintally.sink.StakeSettings;
import java.util.concurrent.atomic.AtomicInteger;

/** An Algorand network to index. Starting it again resumes the same network. */
public final class AlgorandSetup {
  private static final AtomicInteger NETWORKS = new AtomicInteger();

  private final String network = "algorand-" + NETWORKS.incrementAndGet();
  private final int shards;

  /** Kept for good, since the recordings and simulations lie in the past. */
  private StakeRules stake = new StakeRules(320, new StakeSettings(true, true, 10, 0, 0, 0));

  public AlgorandSetup(int shards) {
    this.shards = shards;
  }

  public void setStake(StakeRules rules) {
    stake = rules;
  }

  public String network() {
    return network;
  }

  public Indexer start(AlgorandSettings settings) throws Exception {
    return start(settings, new IndexRange(null, null));
  }

  public Indexer start(AlgorandSettings settings, IndexRange range) throws Exception {
    return new Indexer(
        NetworkPlan.algorand(network, settings, stake, range, shards, Retention.DEFAULT));
  }

  /** Waits until the API shows this round as the newest. */
  public static void awaitRound(Indexer indexer, long round) {
    indexer.awaitUntil(
        () -> indexer.ask("/status").body().at("/data/indexedHeight").asLong(-1) == round);
  }
}
