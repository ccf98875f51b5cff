package io.chaintally.schemas;

/** A fault that the user can mend. Its message is one line: the cause, then the remedy. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** For a message that another part of the product wrote in that form. */
  public Failure(String message) {
    super(message);
  }

  public Failure(String cause, String remedy) {
    super(cause + ". " + remedy + ".");
  }

  public Failure(String cause, String remedy, Throwable source) {
    super(cause + ". " + remedy + ".", source);
  }
}
