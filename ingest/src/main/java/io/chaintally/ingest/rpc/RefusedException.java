package io.chaintally.ingest.rpc;

import io.chaintally.ingest.NodeException;

/** The provider turned the request down for its key, its plan or its path. */
public final class RefusedException extends NodeException {
  private static final long serialVersionUID = 1L;

  RefusedException(String message) {
    super(message);
  }
}
