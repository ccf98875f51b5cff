package io.chaintally.app.hathor;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.app.NetworkPlan;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Tables;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.hathor.HathorSettings;
import io.chaintally.simnode.hathor.HathorTruth;
import io.chaintally.sink.Retention;
import java.util.concurrent.atomic.AtomicInteger;

/** Hathor networks on the shared stack. */
public final class Hathors {
  private static final AtomicInteger NETWORKS = new AtomicInteger();

  private Hathors() {}

  /** Starting it again resumes the same network. */
  public static NetworkPlan plan(String url, int shards) {
    return NetworkPlan.hathor(
        "hathor-" + NETWORKS.incrementAndGet(),
        HathorSettings.of(url),
        new IndexRange(null, null),
        shards,
        Retention.DEFAULT);
  }

  public static void await(Indexer indexer, HathorTruth truth) {
    indexer.awaitBlock(truth.step(), truth.stepHash());
  }

  static void assertBalances(Tables tables, HathorTruth truth) {
    assertThat(
            Expected.sorted(
                tables.sql("SELECT token, address, balance, locked FROM locked_balances")))
        .isEqualTo(Expected.sorted(truth.rows()));
  }
}
