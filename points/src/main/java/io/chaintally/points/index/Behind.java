package io.chaintally.points.index;

import io.chaintally.schemas.Failure;

/** A source has not come far enough yet, which time may mend. Its cause is a {@link Failure}. */
public final class Behind extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Behind(String cause, String remedy) {
    this(new Failure(cause, remedy));
  }

  private Behind(Failure failure) {
    super(failure.getMessage(), failure);
  }
}
