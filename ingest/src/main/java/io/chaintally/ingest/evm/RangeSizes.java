package io.chaintally.ingest.evm;

import com.google.common.primitives.Longs;

/** How much to search at once: by what recent searches found, and by what the providers refused. */
final class RangeSizes {
  /** About 5,000 transfers, half of the usual limit. */
  static final int TARGET_BYTES = 1 << 20;

  private static final int FIRST_LENGTH = 16;
  private static final int GROWTH = 16;
  private static final int MAX_SPAN = 1 << 24;

  /** So that progress shows where providers allow only narrow searches. */
  private static final int MAX_REQUESTS_OF_A_RANGE = 8;

  private static final int MAX_PATIENCE = 64;
  private static final int MAX_CONTRACTS = 100;

  private long length = FIRST_LENGTH;
  private long span = MAX_SPAN;
  private long refusedSpan = MAX_SPAN;
  private int patience = 1;
  private int answersAtSpan;
  private int contracts = MAX_CONTRACTS;

  /** The blocks of one range. */
  synchronized int length() {
    return (int) Math.min(length, span * MAX_REQUESTS_OF_A_RANGE);
  }

  /** The most blocks of one request. */
  synchronized long span() {
    return span;
  }

  /** The most contracts of one request. */
  synchronized int contracts() {
    return contracts;
  }

  synchronized void finished(long blocks, long bytes) {
    long fitting = bytes == 0 ? MAX_SPAN : blocks * TARGET_BYTES / bytes;
    length =
        Longs.constrainToRange(Math.min(fitting, Math.max(length, blocks * GROWTH)), 1, MAX_SPAN);
  }

  /** A limit can have come from a busy stretch of the chain, so a wider span is tried in time. */
  synchronized void answered(long blocks) {
    if (blocks >= refusedSpan) {
      patience = 1;
    }
    if (blocks >= span && ++answersAtSpan >= patience) {
      span = Math.min(MAX_SPAN, 2 * span);
      answersAtSpan = 0;
    }
  }

  /**
   * Makes the span smaller than the blocks that were refused, unless that was one.
   *
   * @param suggested by the provider, or 0
   */
  synchronized void refused(long blocks, long suggested) {
    // Some providers mean the distance between the ends, and others the number of blocks.
    long lower =
        suggested > 0 && suggested <= blocks ? Math.min(suggested, blocks - 1) : blocks / 2;
    if (lower > 0 && lower < span) {
      span = lower;
      refusedSpan = blocks;
      patience = Math.min(MAX_PATIENCE, 2 * patience);
      answersAtSpan = 0;
    }
  }

  synchronized void refusedContracts(int count) {
    contracts = Math.min(contracts, count / 2);
  }

  synchronized void startSmall() {
    length = FIRST_LENGTH;
    span = FIRST_LENGTH;
  }
}
