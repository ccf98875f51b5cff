package io.chaintally.schemas;

/** The topics lack records that they once had. Only a new epoch mends that. */
public final class LostRecords extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public LostRecords(String evidence) {
    super(evidence);
  }
}
