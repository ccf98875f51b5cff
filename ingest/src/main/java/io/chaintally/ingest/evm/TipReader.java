package io.chaintally.ingest.evm;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Longs;
import io.chaintally.ingest.rpc.Tip;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Reads one provider's head, and works out up to where its blocks are final. */
final class TipReader implements Supplier<Tip> {
  static final long NONE = -1;

  /** A finalized block further behind than this has stalled, and no longer holds finality back. */
  private static final int MAX_FINALITY_LAG = 16_384;

  private static final Duration FINALITY_REFRESH = Duration.ofSeconds(1);

  private final EvmNode node;
  private final int reorgDepth;
  private final AtomicLong finalizedAnywhere;
  private final Supplier<Long> finalized =
      Suppliers.memoizeWithExpiration(this::readFinalized, FINALITY_REFRESH);
  private long lastFinalized = NONE;

  /**
   * @param finalizedAnywhere the greatest height that any provider has called finalized
   */
  TipReader(EvmNode node, int reorgDepth, AtomicLong finalizedAnywhere) {
    this.node = node;
    this.reorgDepth = reorgDepth;
    this.finalizedAnywhere = finalizedAnywhere;
  }

  @Override
  public Tip get() {
    // In this order, so that the head descends from the finalized block.
    long named = finalized.get();
    EvmNode.Header latest = node.header("latest");
    long byDepth = latest.height() - reorgDepth;
    long elsewhere = finalizedAnywhere.get();
    // Where the chain has finality, depth alone must not run ahead of it.
    long finalHeight =
        elsewhere == NONE
            ? byDepth
            : Math.max(
                named == NONE ? Math.min(byDepth, elsewhere) : named,
                latest.height() - MAX_FINALITY_LAG);
    return new Tip(
        latest.height(), latest.hash(), Longs.constrainToRange(finalHeight, -1, latest.height()));
  }

  private long readFinalized() {
    EvmNode.Header header = node.headers("finalized").get(0).result();
    // A node that has named one keeps the tag, even if an answer lacks it.
    if (header != null) {
      lastFinalized = header.height();
      finalizedAnywhere.accumulateAndGet(lastFinalized, Math::max);
    }
    return lastFinalized;
  }
}
