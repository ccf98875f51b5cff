package io.chaintally.ingest;

/** The node did not answer, or its answer failed a check. Asking again may help. */
public class NodeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public NodeException(String message) {
    super(message);
  }

  public NodeException(String message, Throwable cause) {
    super(message, cause);
  }
}
