package io.chaintally.benchmarks;

import java.util.Optional;
import java.util.OptionalLong;

/** An indexer under measurement. Each instance runs once. */
interface Contestant {
  /** Megabytes on disk: the data that queries read, and everything written. */
  record Disk(long data, long all) {}

  String name();

  /** Whether the node offers traces, and the contestant thus has to know coin balances. */
  default boolean traces() {
    return false;
  }

  /** Work that is not timed: building, installing, starting a database server. */
  void prepare(Track track, Processes processes) throws Exception;

  void start(Track track, Processes processes) throws Exception;

  /** The height up to which everything is stored: empty while starting, then at least 0. */
  OptionalLong progress(Track track) throws Exception;

  /** Empty if it keeps no balances. */
  Optional<Balances> balances(Track track) throws Exception;

  /** Asked once its processes have stopped. */
  Disk disk(Track track) throws Exception;
}
