package io.chaintally.schemas;

/** What the stages agree on about locked amounts. */
public final class Locking {
  /**
   * Every locked amount is listed at each multiple of this height, so that nobody has to read
   * further back. The view _locked_at has the same number.
   */
  public static final int FULL_LIST_HEIGHTS = 5_000;

  private Locking() {}
}
