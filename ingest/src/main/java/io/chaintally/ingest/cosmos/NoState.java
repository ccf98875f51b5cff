package io.chaintally.ingest.cosmos;

/** No node can say what the chain's state was at a height. Asking again soon will not help. */
public final class NoState extends RuntimeException {
  private static final long serialVersionUID = 1L;

  NoState(String reason) {
    super(reason, null, false, false);
  }
}
