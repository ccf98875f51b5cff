package io.chaintally.api.explorer;

import io.chaintally.api.Problem;
import io.chaintally.api.Reading;

/** Refuses what only the full scope keeps, so that its absence is no empty list. */
final class FullScope {
  private FullScope() {}

  static void require(Reading reading, String what) {
    if (!reading.network().scope().isFull()) {
      throw Problem.unanswerable(lacks(what));
    }
  }

  static String lacks(String what) {
    return "The network is indexed with --scope tokens, which keeps no %s. They take the full scope."
        .formatted(what);
  }
}
