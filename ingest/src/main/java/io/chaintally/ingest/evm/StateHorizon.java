package io.chaintally.ingest.evm;

import com.google.common.base.Stopwatch;
import io.chaintally.ingest.evm.Question.BlockId;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The oldest block whose state a pruned node has, so that it is not asked about each older one. */
final class StateHorizon {
  private static final Logger LOG = LoggerFactory.getLogger(StateHorizon.class);

  /** For a node that does not even answer for its newest block. */
  private static final int BLOCKS_UNTIL_NEXT_TRY = 256;

  /** An archive node among the providers may only have been down. */
  private static final Duration SECOND_THOUGHTS = Duration.ofMinutes(1);

  private final EvmNode node;
  private final BalanceReader reader;
  private final Stopwatch sinceAsked = Stopwatch.createStarted();
  private volatile long oldest;

  StateHorizon(EvmNode node, BalanceReader reader) {
    this.node = node;
    this.reader = reader;
  }

  long oldest() {
    return oldest;
  }

  synchronized void reconsider(BlockId block) {
    if (block.height() < oldest && sinceAsked.elapsed().compareTo(SECOND_THOUGHTS) > 0) {
      sinceAsked.reset().start();
      if (reader.hasState(block)) {
        oldest = 0;
      }
    }
  }

  /** Bisects between a block whose state was missing and the head. */
  synchronized void moveBeyond(BlockId missing) {
    if (missing.height() < oldest || reader.hasState(missing)) {
      return;
    }
    long lacks = missing.height();
    long has = Math.max(lacks, node.header("latest").height());
    if (has == lacks || !hasState(has)) {
      has += BLOCKS_UNTIL_NEXT_TRY;
      lacks = has - 1;
    }
    while (has - lacks > 1) {
      long middle = lacks + (has - lacks) / 2;
      if (hasState(middle)) {
        has = middle;
      } else {
        lacks = middle;
      }
    }
    if (oldest == 0) {
      LOG.warn(
          "The node has no state for block {}, so opening balances cannot be read before block {}."
              + " Balances of tokens older than the start stay unknown until they are read at a"
              + " recent block. An archive node gives them from the start.",
          missing.height(),
          has);
    }
    oldest = has;
    sinceAsked.reset().start();
  }

  private boolean hasState(long height) {
    return reader.hasState(new BlockId(height, node.header(EvmNode.quantity(height)).hash()));
  }
}
