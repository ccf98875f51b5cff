package io.chaintally.api.etherscan;

import com.google.common.primitives.Longs;
import io.chaintally.api.Problem;

/** The part of a list that {@code page} and {@code offset}, which is a page's size, ask for. */
record Paging(long skipped, int size) {
  /** How far into a history its pages reach. */
  static final int WINDOW = 10_000;

  /** Clients send 0 for either to mean the default: the first page, as large as can be. */
  static Paging of(Arguments arguments, int largest) {
    long page = Longs.constrainToRange(arguments.numberOr("page", 1), 1, Integer.MAX_VALUE);
    long size = arguments.numberOr("offset", 0);
    if (size > largest) {
      // A page that was cut short in silence would look like the last.
      throw Problem.badParameter("offset", "at most " + largest);
    }
    size = size == 0 ? largest : size;
    return new Paging((page - 1) * size, (int) size);
  }

  boolean isInWindow() {
    return skipped + size <= WINDOW;
  }
}
