package io.chaintally.simnode.evm;

import java.time.Duration;
import java.util.OptionalInt;

/**
 * What a node offers.
 *
 * @param stateHistory for how many blocks below the head it has the state
 * @param finalityDepth how far the finalized block is below the highest one ever mined; empty if
 *     the node knows no safe or finalized block
 */
public record NodeOptions(
    boolean traces,
    boolean blockReceipts,
    int batchLimit,
    long stateHistory,
    OptionalInt finalityDepth,
    Duration latency,
    View view) {

  /**
   * The part of the chain that the node sees.
   *
   * @param firstBlock the blocks below it are pruned
   * @param lastBlock where it stopped syncing
   * @param lastFinalized where its finalized block stalled
   */
  public record View(long firstBlock, long lastBlock, long lastFinalized) {}

  /** An archive node with every method. */
  public static NodeOptions defaults() {
    return new NodeOptions(
        true,
        true,
        1_000,
        Long.MAX_VALUE,
        OptionalInt.of(64),
        Duration.ZERO,
        new View(0, Long.MAX_VALUE, Long.MAX_VALUE));
  }

  public NodeOptions withTraces(boolean traces) {
    return new NodeOptions(
        traces, blockReceipts, batchLimit, stateHistory, finalityDepth, latency, view);
  }

  public NodeOptions withBlockReceipts(boolean blockReceipts) {
    return new NodeOptions(
        traces, blockReceipts, batchLimit, stateHistory, finalityDepth, latency, view);
  }

  public NodeOptions withBatchLimit(int batchLimit) {
    return new NodeOptions(
        traces, blockReceipts, batchLimit, stateHistory, finalityDepth, latency, view);
  }

  public NodeOptions withStateHistory(long stateHistory) {
    return new NodeOptions(
        traces, blockReceipts, batchLimit, stateHistory, finalityDepth, latency, view);
  }

  public NodeOptions withFinalityDepth(int depth) {
    return withFinality(OptionalInt.of(depth));
  }

  public NodeOptions withoutFinality() {
    return withFinality(OptionalInt.empty());
  }

  public NodeOptions withLatency(Duration latency) {
    return new NodeOptions(
        traces, blockReceipts, batchLimit, stateHistory, finalityDepth, latency, view);
  }

  public NodeOptions withFirstBlock(long height) {
    return withView(new View(height, view.lastBlock(), view.lastFinalized()));
  }

  public NodeOptions withHeadStuckAt(long height) {
    return withView(new View(view.firstBlock(), height, view.lastFinalized()));
  }

  public NodeOptions withFinalityStuckAt(long height) {
    return withView(new View(view.firstBlock(), view.lastBlock(), height));
  }

  private NodeOptions withView(View view) {
    return new NodeOptions(
        traces, blockReceipts, batchLimit, stateHistory, finalityDepth, latency, view);
  }

  private NodeOptions withFinality(OptionalInt finalityDepth) {
    return new NodeOptions(
        traces, blockReceipts, batchLimit, stateHistory, finalityDepth, latency, view);
  }
}
