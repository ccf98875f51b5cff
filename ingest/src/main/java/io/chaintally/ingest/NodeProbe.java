package io.chaintally.ingest;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds out what one provider offers. It changes nothing there. */
public interface NodeProbe extends AutoCloseable {
  /**
   * A provider that answers.
   *
   * @param identity what tells its chain from others, by the keys of the stored settings
   * @param name its chain and its kind, for people
   * @param heldBack whether it shows its next blocks only as they are read
   */
  record Contact(
      Map<String, String> identity, String name, long head, Duration latency, boolean heldBack) {}

  /** Throws as a {@link ChainSource} does. */
  Contact contact();

  /**
   * Called after {@link #contact}.
   *
   * @param start the network's first block
   * @param next the first that is not indexed
   */
  List<Finding> abilities(long start, long next);

  /** What the head of its {@link Contact} counts. */
  default String headUnit() {
    return "block";
  }

  /** Its own account of a backfill, in whole sentences, if its blocks cannot be sampled. */
  default @Nullable String backfill() {
    return null;
  }

  @Override
  void close();
}
