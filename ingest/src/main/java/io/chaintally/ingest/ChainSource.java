package io.chaintally.ingest;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One chain family's way to read blocks from its nodes. A method that throws {@link NodeException}
 * is called again later; a {@link Failure} stops indexing.
 */
public interface ChainSource extends AutoCloseable {
  /** The node's newest block, and the greatest height that it will not reorganise (or -1). */
  record Head(long height, String hash, long finalHeight) {}

  record Header(String hash, Instant time) {}

  String family();

  /**
   * Checks the node against the settings stored with earlier blocks, which are empty at first.
   *
   * @return the settings to store
   */
  Map<String, String> open(Map<String, String> stored, long startHeight);

  Head head();

  /** The header on the node's chain, or null if the node has none at this height. */
  @Nullable Header header(long height);

  /** Consecutive whole blocks that passed their checks. Called from several threads. */
  List<SourceBlock> fetch(long from, int count);

  /** Drops what was learned from blocks above this height, which may have been orphaned. */
  void forgetAbove(long height);

  /** How long to wait before asking for a new head. */
  Duration pollInterval();

  /** Aborts the requests in flight. */
  @Override
  void close();
}
