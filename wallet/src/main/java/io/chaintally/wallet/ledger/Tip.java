package io.chaintally.wallet.ledger;

import io.chaintally.ingest.NodeException;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The block at which all addresses are read. Read at different blocks, a payment between two of
 * them could count twice or not at all.
 *
 * @param anchor a settled block. While the source still has it, the era goes on
 * @param era names the chain that cached entries belong to
 * @param askedMillis when the source was asked
 */
public record Tip(Head head, Block block, Block anchor, String era, long askedMillis) {
  static Tip read(Source source, @Nullable Tip previous) {
    Head head = source.head();
    Block top = require(source, head.height());
    if (previous != null && !previous.head.setup().equals(head.setup())) {
      previous = null;
    }
    long now = System.currentTimeMillis();
    if (previous != null && previous.block.equals(top)) {
      return new Tip(head, top, previous.anchor, previous.era, now);
    }
    Block anchor = head.settled() < 0 ? top : source.block(head.settled()).orElse(top);
    return previous != null
            && source.block(previous.anchor.height()).equals(Optional.of(previous.anchor))
        ? new Tip(head, top, anchor, previous.era, now)
        : new Tip(head, top, anchor, UUID.randomUUID().toString(), now);
  }

  /** Equal for tips at which every answer is equal. */
  String stamp() {
    return String.join("/", era, block.hash(), Long.toString(block.height()), head.state());
  }

  private static Block require(Source source, long height) {
    return source
        .block(height)
        .orElseThrow(() -> new NodeException("Block " + height + " was dropped just now"));
  }
}
