package io.chaintally.ingest;

/** A reorganisation went deeper than the journal. Only the stored hashes can tell how deep. */
public final class FinalBlockReplaced extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final long height;

  FinalBlockReplaced(long height) {
    super("The node replaced block %d, which was final".formatted(height));
    this.height = height;
  }

  public long height() {
    return height;
  }
}
