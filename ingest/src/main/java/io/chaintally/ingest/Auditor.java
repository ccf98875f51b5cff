package io.chaintally.ingest;

import io.chaintally.avro.Audit;
import org.jspecify.annotations.Nullable;

/** Chooses indexed balances to check, and reads them from the node. */
public interface Auditor {
  /** For a chain whose node states every balance itself. */
  Auditor NONE = (height, hash, caughtUp) -> null;

  /**
   * The top published block. No other is published while an audit reads, so a call must be short.
   * Called after each run of blocks and at each poll of the head, always by one thread.
   *
   * @param caughtUp whether no block is waiting, and all published frames are in ClickHouse
   * @return null if nothing is due
   * @throws NodeException to be asked again later
   */
  @Nullable Audit audit(long height, String hash, boolean caughtUp);

  /** Whether every token has been checked since it last moved, as far as the node allows. */
  default boolean isSettled() {
    return true;
  }

  /** Readings above this height were reverted or never published. */
  default void forgetAbove(long height) {}
}
