package io.chaintally.ingest;

import static java.util.Objects.requireNonNullElse;

import io.chaintally.ingest.rpc.ProviderHealth;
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
  /**
   * The node's newest block.
   *
   * @param hash null if it would take another request
   * @param finalHeight the greatest height that the node will not reorganise, or -1
   * @param heldBack whether the node is likely to have more as soon as these blocks are committed
   */
  record Head(long height, @Nullable String hash, long finalHeight, boolean heldBack) {
    public Head(long height, String hash, long finalHeight) {
      this(height, hash, finalHeight, false);
    }
  }

  record Header(String hash, Instant time) {}

  String family();

  /** No chain of the family has a lower block. */
  default long firstHeight() {
    return 0;
  }

  /** The lowest block that the nodes still keep. */
  default long oldestHeight() {
    return firstHeight();
  }

  /** Leaves out the nodes of another chain than the stored one. The settings are empty at first. */
  default void adopt(Map<String, String> stored) {}

  /**
   * Where a network that has no blocks yet starts.
   *
   * @param asked the user's choice, if there is one
   */
  default long startHeight(@Nullable Long asked) {
    return requireNonNullElse(asked, 0L);
  }

  /**
   * Checks the node against the settings stored with earlier blocks, which are empty at first.
   *
   * @return the settings to store
   */
  Map<String, String> open(Map<String, String> stored, long startHeight);

  /**
   * Names the last block that is published, each time that ingest starts. For a source that can
   * only be read in order.
   *
   * @param hash null if there is none
   */
  default void resumeAfter(long height, @Nullable String hash) {}

  Head head();

  /** The header on the node's chain, or null if the node has none at this height. */
  @Nullable Header header(long height);

  /** Consecutive whole blocks that passed their checks. Called from several threads. */
  List<SourceBlock> fetch(long from, int count);

  /** How many final heights one fetch should cover, if the source skips blocks. Else 0. */
  default int rangeLength() {
    return 0;
  }

  /**
   * Like {@link #fetch}, for blocks that are all final. It may skip some, though never the first,
   * and may stop early: its last block says how far it came.
   */
  default List<SourceBlock> fetchFinal(long from, int count) {
    return fetch(from, count);
  }

  /**
   * Says that no block up to this height will be fetched again: it is safe in Kafka, or lies before
   * the start. Called before the first fetch, and after each commit of new blocks.
   */
  default void committed(long height) {}

  /** Drops what was learned from blocks above this height, which may have been orphaned. */
  void forgetAbove(long height);

  /** How long to wait before asking for a new head. */
  Duration pollInterval();

  /** How each node is doing. */
  List<ProviderHealth> providers();

  /** Aborts the requests in flight. */
  @Override
  void close();
}
