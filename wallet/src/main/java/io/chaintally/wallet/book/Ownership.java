package io.chaintally.wallet.book;

import java.util.Locale;

/** Whose an address is. */
public enum Ownership {
  OWNED,
  FOREIGN,
  UNMARKED;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
