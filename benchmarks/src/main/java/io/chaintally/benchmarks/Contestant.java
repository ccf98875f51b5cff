package io.chaintally.benchmarks;

import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;

/** An indexer under measurement. Each instance runs once. */
interface Contestant {
  /** Work that is not timed: building, installing, starting a database server. */
  void prepare(Track track, Processes processes) throws Exception;

  void start(Track track, Processes processes) throws Exception;

  /** The height up to which everything is stored: empty while starting, then at least 0. */
  OptionalLong progress(Track track) throws Exception;

  /** Empty if it keeps no balances. */
  Optional<Balances> balances(Track track) throws Exception;

  /** The size of the data that queries read. Asked while it still runs. */
  long dataBytes(Track track) throws Exception;

  /** Its store, with what that has not yet cleared away. */
  Path storeFolder(Track track);
}
