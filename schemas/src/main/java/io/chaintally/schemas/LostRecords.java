package io.chaintally.schemas;

/** The topics lack records that they once had, or should have had. Only a new epoch mends that. */
public final class LostRecords extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final long lastWholeBlock;

  public LostRecords(String evidence) {
    this(evidence, Long.MAX_VALUE);
  }

  /** For records that a node left out, so that what is stored after this height is wrong. */
  public LostRecords(String evidence, long lastWholeBlock) {
    super(evidence);
    this.lastWholeBlock = lastWholeBlock;
  }

  public long lastWholeBlock() {
    return lastWholeBlock;
  }

  public boolean isByNode() {
    return lastWholeBlock != Long.MAX_VALUE;
  }
}
