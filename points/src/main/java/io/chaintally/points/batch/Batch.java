package io.chaintally.points.batch;

import com.fasterxml.jackson.annotation.JsonValue;
import io.chaintally.points.index.Behind;
import io.chaintally.schemas.Failure;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One try at publishing a programme's points, as users see it.
 *
 * @param number a retry has the same
 * @param from where the batch before it ended, or the programme's start
 * @param problem why it is not published
 * @param totals null unless it is published
 */
public record Batch(
    String programme,
    int number,
    State state,
    String from,
    String until,
    @Nullable String problem,
    List<SourceState> sources,
    @Nullable Totals totals) {

  /** Of a batch or of one of its sources. */
  public enum State {
    /** A source passed its checks. */
    READY,
    RUNNING,
    /** A source is read. */
    DONE,
    PUBLISHED,
    /** For a source to catch up. */
    WAITING,
    /** The points would be wrong. */
    REFUSED,
    FAILED;

    static State after(RuntimeException error) {
      return error instanceof Behind ? WAITING : error instanceof Failure ? REFUSED : FAILED;
    }

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * How far one asset or boost has come.
   *
   * @param addresses how many hold it or have earned from it, once it is read
   */
  public record SourceState(
      String name, State state, @Nullable Long addresses, @Nullable String problem) {}

  /**
   * All points since the programme's start.
   *
   * @param merkleRoot null if the tree has no leaf
   * @param withoutLeaf the accounts that are not of the leaves' type
   */
  public record Totals(
      long accounts, String points, @Nullable String merkleRoot, long withoutLeaf) {}
}
