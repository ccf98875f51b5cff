package io.chaintally.contracts;

/** Why a source is not verified. Anyone may read the message, so it names nothing of the host. */
public final class Rejection extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Whose turn it is. */
  public enum Kind {
    WRONG,
    TOO_LARGE,
    ALREADY_VERIFIED,
    /** The same request may pass later. */
    BUSY
  }

  private final Kind kind;

  Rejection(String message) {
    this(Kind.WRONG, message);
  }

  Rejection(Kind kind, String message) {
    super(message, null, false, false);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
