package io.chaintally.ingest.rpc;

import io.chaintally.ingest.NodeException;

/** The providers turned the request down for its key, its plan or its path. */
public final class RefusedException extends NodeException {
  private static final long serialVersionUID = 1L;

  private final boolean unanimous;

  RefusedException(String message, boolean unanimous) {
    super(message);
    this.unanimous = unanimous;
  }

  /** False if a provider that is down or behind was not asked. */
  public boolean isUnanimous() {
    return unanimous;
  }
}
