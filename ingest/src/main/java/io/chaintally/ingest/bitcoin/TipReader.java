package io.chaintally.ingest.bitcoin;

import io.chaintally.ingest.rpc.Tip;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads one provider's head. No node names a final block, so depth decides. */
final class TipReader implements Supplier<Tip> {
  private final Nodes node;
  private final int reorgDepth;
  private @Nullable Tip last;

  TipReader(Nodes node, int reorgDepth) {
    this.node = node;
    this.reorgDepth = reorgDepth;
  }

  @Override
  public Tip get() {
    String hash = node.bestHash();
    if (last == null || !hash.equals(last.hash())) {
      long height = node.header(hash).height();
      last = new Tip(height, hash, Math.max(-1, height - reorgDepth));
    }
    return last;
  }
}
