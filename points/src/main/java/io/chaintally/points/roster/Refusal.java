package io.chaintally.points.roster;

/** An entry breaks a rule of the roster, and nothing was changed. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int index;
  private final String remedy;

  Refusal(int index, String cause, String remedy) {
    super(cause, null, false, false);
    this.index = index;
    this.remedy = remedy;
  }

  /** The entry's place among those that were given. */
  public int index() {
    return index;
  }

  public String remedy() {
    return remedy;
  }
}
