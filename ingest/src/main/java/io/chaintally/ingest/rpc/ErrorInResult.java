package io.chaintally.ingest.rpc;

import static java.util.Objects.requireNonNull;

import io.chaintally.ingest.NodeException;

/** Thrown by a {@link ResultCheck} for a result that is the node's way to give this error. */
public final class ErrorInResult extends NodeException {
  private static final long serialVersionUID = 1L;

  private final int code;

  public ErrorInResult(RpcError error) {
    super(error.message());
    code = error.code();
  }

  RpcError error() {
    return new RpcError(code, requireNonNull(getMessage()));
  }
}
